package dev.dimload.service;

import static dev.dimload.service.Scene.eventually;
import static dev.dimload.service.Scene.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Repairs that are killed at random beside a running service, and then run again. {@code -Dsoak=full} is the long one. */
class RepairSoakIT {
    private static final int ROUNDS = "full".equals(System.getProperty("soak")) ? 30 : 5;
    private static final int FILES_A_ROUND = 2;
    private static final int FIRST_FILES = 6;
    private static final String MEMBERS =
            "select id, valid_from, valid_to, is_inferred, segment, email, region, previous_region from member where not is_inferred order by 1, 2, 3";
    private static final String SALES =
            "select s.id, sold_on, m.id, valid_from from sale s left join member m using (member_sk) order by 1";

    @AutoClose
    private final Scene scene = new Scene();

    @AutoClose
    private final TestHome calm = new TestHome();

    private final Random random = new Random(Long.getLong("soak.seed", 1));
    private final List<SoakFiles.Drop> files = SoakFiles.make(FIRST_FILES + ROUNDS * FILES_A_ROUND, random);
    private int dropped;
    private int hits;

    @Test
    void killedRepairsEndInTheTablesOfUndisturbedOnes() throws Exception {
        String sale = Scene.SALE + "\nkeep: {files: 9999d, undo: 9999d}\n";
        Stream.of(scene.home, calm)
                .forEach(home -> home.feed("member", SoakFiles.MEMBER).feed("sale", sale));
        Instance service = Instance.service(scene);
        until(() -> !scene.home
                .rows("select from pg_class where relname = 'repair'")
                .isEmpty());
        drop(FIRST_FILES);
        for (int round = 0; round < ROUNDS; round++) {
            if (round == ROUNDS - 1) {
                Stream.of(scene.home, calm).forEach(home -> home.feed("sale", sale.replace("9999", "0")));
            }
            Function<TestHome, String[]> command = command(round);
            List<String> before = scene.home.rows(MEMBERS);
            assertThat(calm.run(command.apply(calm)).exit()).isZero();

            killInMidRun(command.apply(scene.home));
            assertThat(scene.home.rows(MEMBERS)).as("the old table or the new").isIn(before, calm.rows(MEMBERS));

            TestHome.Result again = scene.home.run(command.apply(scene.home));
            assertThat(again.exit() == 0 || again.err().contains("in force"))
                    .as(again.all())
                    .isTrue();
            drop(FILES_A_ROUND);
            assertThat(scene.home.rows(MEMBERS).equals(calm.rows(MEMBERS)))
                    .as("members after round %d", round)
                    .isTrue();
            assertThat(scene.home.rows(SALES).equals(calm.rows(SALES)))
                    .as("sales after round %d", round)
                    .isTrue();
        }
        assertThat(scene.home.run("replay", "member").out()).contains("no difference");
        assertThat(scene.home.rows("select relname from pg_class where relname like 'replay%'"))
                .isEmpty();
        service.assertQuiet();
        System.out.printf("repair soak: %d repairs were killed, %d of them while they held their feed%n", ROUNDS, hits);
    }

    private Function<TestHome, String[]> command(int round) {
        if (round == ROUNDS - 1) {
            return home -> new String[] {"prune"};
        }
        String feed = round % 8 < 4 ? "member" : "sale";
        if (round % 4 == 0) {
            String rules =
                    SoakFiles.MEMBER.replace("email: {scd: 1}", "email: {scd: " + (round % 8 == 0 ? 2 : 1) + "}");
            Stream.of(scene.home, calm).forEach(home -> home.feed("member", rules));
        }
        String name = calm.rows("select name from dimload.load where feed = '" + feed
                        + "' and status = 'loaded' order by id desc offset 1 limit 1")
                .get(0);
        String id = "select id from dimload.load where name = '" + name + "'";
        return home -> switch (round % 4) {
            case 0 -> new String[] {"replay", "member"};
            case 1 -> new String[] {"undo", feed, "--load", home.rows(id).get(0)};
            case 2 -> new String[] {"erase", "member", Integer.toString(round)};
            default -> new String[] {"replay", "sale"};
        };
    }

    private void killInMidRun(String[] command) throws Exception {
        String holding =
                "select from pg_locks l join pg_database d on d.oid = l.database where locktype = 'advisory' and granted and datname = current_database()";
        Instance repair = Instance.start(scene, command);
        until(() -> !repair.isAlive() || !scene.home.rows(holding).isEmpty());
        Thread.sleep(random.nextInt(900));
        hits += scene.home.rows(holding).isEmpty() ? 0 : 1;
        repair.kill();
        repair.assertQuiet();
    }

    private void drop(int count) throws IOException {
        for (SoakFiles.Drop file : files.subList(dropped, dropped + count)) {
            scene.drop(file.feed(), file.name(), file.content());
            calm.write("inbox/" + file.feed() + "/" + file.name(), file.content());
        }
        dropped += count;
        assertThat(calm.run("run", "--once").exit()).isZero();
        eventually(() -> assertThat(
                        scene.home.rows("select count(*) from dimload.load where status in ('loaded', 'undone')"))
                .containsExactly(Integer.toString(dropped)));
    }
}
