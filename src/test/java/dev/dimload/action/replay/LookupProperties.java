package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/** In whatever order dimensions that look others up were loaded, undone and replayed, they are as a fresh load makes them. */
class LookupProperties {
    private static final int STEPS = Integer.getInteger("repair.steps", 24);
    private static final int MEMBERS = 8;
    private static final List<String> FEEDS = List.of("team", "staff");
    private static final String TEAM =
            "{key: id, effective: {column: at}, delete: {column: op, values: D}, columns: {id: {}, name: {}}}";
    private static final String STAFF = """
            {key: id, effective: {column: at}, delete: {column: op, values: D}, columns: {id: {}, name: {}, team: {scd: %2$s}, boss: {scd: %3$s}},
             lookups: {team_sk: {dimension: %1$steam, from: team}, boss_sk: {dimension: %1$sstaff, from: boss}}}""";
    private static final String VERSIONS = """
            select s.id, s.valid_from, s.valid_to, s.name, s.team, t.id, t.valid_from, t.name, s.boss, b.id, b.valid_from, b.name
            from %1$sstaff s left join %1$steam t on t.%1$steam_sk = s.team_sk left join %1$sstaff b on b.%1$sstaff_sk = s.boss_sk
            where not s.is_inferred and s.valid_from is distinct from s.valid_to order by 1, 2""";
    private static final String STRAY_PLACEHOLDERS =
            "select id from staff where is_inferred and staff_sk not in (select boss_sk from staff where boss_sk is not null)";

    @Property(tries = 4, seed = "1601", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aDimensionThatLooksUpAnotherAndItself(@ForAll @LongRange(min = 1L << 40) long seed) {
        try (TestHome home = new TestHome()) {
            new Story(home, new Random(seed)).play();
        }
    }

    private static final class Story {
        private final TestHome home;
        private final Random random;
        private final Map<String, List<String>> inForce = Map.of("team", new ArrayList<>(), "staff", new ArrayList<>());
        private final List<String> told = new ArrayList<>();
        private List<String> rules = List.of("2", "2");
        private int files;

        Story(TestHome home, Random random) {
            this.home = home;
            this.random = random;
        }

        void play() {
            writeFeeds("");
            load("staff");
            for (int step = 1; step <= STEPS; step++) {
                String feed = FEEDS.get(random.nextInt(2));
                int what = inForce.get(feed).size() < 2 ? 0 : random.nextInt(8);
                if (what < 4) {
                    load(feed);
                } else if (what < 7) {
                    undo(feed);
                } else {
                    assertThat(run("replay", feed)).as("%s", told).contains("no difference");
                    rules = List.of(random.nextBoolean() ? "1" : "2", random.nextBoolean() ? "1" : "6");
                    writeFeeds("");
                    run("replay", "staff");
                }
                if (step % 8 == 0) {
                    assertEqualsFreshLoad("fresh" + step);
                }
            }
        }

        private void load(String feed) {
            String name = "f" + ++files + ".csv";
            String rows = IntStream.range(0, 2 * MEMBERS)
                    .filter(row -> row == 0 || random.nextBoolean())
                    .mapToObj(row -> "%d,n%d,%s,%s,2024-01-%02d,%s\n"
                            .formatted(
                                    row % MEMBERS,
                                    random.nextInt(3),
                                    key(),
                                    key(),
                                    1 + random.nextInt(12),
                                    random.nextInt(8) == 0 ? "D" : ""))
                    .collect(joining());
            told.add("load " + feed + " " + name);
            home.load(feed, name, "id,name,team,boss,at,op\n" + rows);
            inForce.get(feed).add(name);
        }

        private void undo(String feed) {
            String name =
                    inForce.get(feed).remove(random.nextInt(inForce.get(feed).size()));
            String load = "select id from dimload.load where feed = '%s' and name = '%s'".formatted(feed, name);
            run("undo", feed, "--load", home.rows(load).get(0));
        }

        private void assertEqualsFreshLoad(String fresh) {
            writeFeeds(fresh);
            for (String feed : FEEDS) {
                inForce.get(feed)
                        .forEach(name -> run(
                                "load",
                                fresh + feed,
                                home.path().resolve("given/" + name).toString()));
            }
            assertThat(home.rows(VERSIONS.formatted("")))
                    .as("%s", told)
                    .isEqualTo(home.rows(VERSIONS.formatted(fresh)));
            assertThat(home.rows(STRAY_PLACEHOLDERS)).as("%s", told).isEmpty();
        }

        private void writeFeeds(String prefix) {
            home.feed(prefix + "team", TEAM)
                    .feed(prefix + "staff", STAFF.formatted(prefix, rules.get(0), rules.get(1)));
        }

        private String key() {
            return random.nextInt(6) == 0 ? "" : Integer.toString(random.nextInt(MEMBERS + 2));
        }

        private String run(String... command) {
            told.add(String.join(" ", command));
            TestHome.Result result = home.run(command);
            assertThat(result.exit()).as("%s: %s", told, result.all()).isZero();
            return result.out();
        }
    }
}
