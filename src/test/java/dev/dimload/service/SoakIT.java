package dev.dimload.service;

import static dev.dimload.service.Scene.eventually;
import static dev.dimload.service.Scene.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Two instances on one inbox, killed at random, against a database that crashes. {@code -Dsoak=full} is the long one. */
class SoakIT {
    private static final boolean FULL = "full".equals(System.getProperty("soak"));
    private static final int FILES = FULL ? 220 : 24;
    private static final int KILLS = FULL ? 50 : 5;
    private static final int CRASHES = FULL ? 5 : 1;
    private static final long SEED = Long.getLong("soak.seed", 1);
    private static final List<String> TABLES = List.of(
            "select id, valid_from, valid_to, is_current, is_inferred, segment, email, region, previous_region from member order by 1, 2, 3",
            "select s.id, sold_on, m.id, valid_from, valid_to from sale s left join member m using (member_sk) order by 1",
            "select feed, name, status, rows_read from dimload.load order by feed, id");

    @AutoClose
    private final Scene scene = new Scene();

    @AutoClose
    private final TestHome calm = new TestHome();

    private final Random random = new Random(SEED);
    private final List<SoakFiles.Drop> files = SoakFiles.make(FILES, random);
    private final Instance[] instances = new Instance[2];
    private int hits;

    @Test
    void killsAndCrashesEndInTheTablesOfAnUndisturbedRun() throws Exception {
        Instant start = Instant.now();
        Stream.of(scene.home, calm)
                .forEach(home -> home.feed("member", SoakFiles.MEMBER).feed("sale", Scene.SALE));
        files.forEach(file -> calm.write("inbox/" + file.feed() + "/" + file.name(), file.content()));
        assertThat(calm.run("run", "--once").exit()).isZero();
        OwnServer server = new OwnServer(scene);

        disturb(server);

        eventually(() -> assertThat(settled()).isEqualTo(FILES));
        for (String feed : List.of("member", "sale")) {
            assertThat(scene.archived(feed + "/done"))
                    .isEqualTo(files.stream()
                            .filter(file -> file.feed().equals(feed))
                            .map(SoakFiles.Drop::name)
                            .toList());
            assertThat(scene.home.files("inbox/" + feed)).isEmpty();
        }
        for (String table : TABLES) {
            assertSame(server.rows(table), calm.rows(table));
        }
        System.out.printf(
                "soak, seed %d: %d files, %d kills and %d crashes (%d with a load in hand); rows read, versions, placeholders, facts: %s; %d s%n",
                SEED,
                FILES,
                KILLS,
                CRASHES,
                hits,
                server.rows(
                                "select sum(rows_read), (select count(*) from member), (select count(*) from member where is_inferred), (select count(*) from sale) from dimload.load")
                        .get(0),
                Duration.between(start, Instant.now()).toSeconds());
    }

    private void disturb(OwnServer server) throws Exception {
        List<Boolean> crashes = new ArrayList<>(Collections.nCopies(KILLS, false));
        crashes.addAll(Collections.nCopies(CRASHES, true));
        Collections.shuffle(crashes, random);
        start(0, server);
        start(1, server);
        for (int round = 0; round < crashes.size(); round++) {
            int dropped = (round + 1) * FILES / crashes.size();
            for (SoakFiles.Drop file : files.subList(round * FILES / crashes.size(), dropped)) {
                scene.drop(file.feed(), file.name(), file.content());
            }
            until(() -> !loading(server).isEmpty() || settled() == dropped);
            Thread.sleep(random.nextInt(500));
            List<String> loading = loading(server);
            hits += loading.isEmpty() ? 0 : 1;
            int either = random.nextInt(2);
            if (crashes.get(round)) {
                server.crash();
                Thread.sleep(random.nextInt(2000));
                server.restart();
            } else {
                int victim = loading.isEmpty() ? either : Integer.parseInt(loading.get(either % loading.size()));
                instances[victim].kill();
                instances[victim].assertQuiet();
                start(victim, server);
            }
            // Without some progress between kills, a good file would be taken for one that ends the process.
            until(() -> settled() >= dropped - 2 * FILES / crashes.size());
        }
    }

    private void start(int instance, OwnServer server) throws IOException {
        server.useIn(scene, "soak" + instance);
        instances[instance] = Instance.service(scene);
    }

    /** The instances that hold a feed. */
    private static List<String> loading(OwnServer server) throws SQLException {
        return server.rows("""
                select distinct right(application_name, 1) from pg_locks join pg_stat_activity using (pid)
                where locktype = 'advisory' and granted and application_name like 'soak%' order by 1""");
    }

    private int settled() {
        return Stream.of("member/done", "member/failed", "sale/done", "sale/failed")
                .mapToInt(folder -> scene.archived(folder).size())
                .sum();
    }

    /** Row by row, so that a failure shows the first difference and not two whole tables. */
    private static void assertSame(List<String> actual, List<String> expected) {
        for (int row = 0; row < Math.min(actual.size(), expected.size()); row++) {
            assertThat(actual.get(row)).isEqualTo(expected.get(row));
        }
        assertThat(actual.size()).isEqualTo(expected.size());
    }
}
