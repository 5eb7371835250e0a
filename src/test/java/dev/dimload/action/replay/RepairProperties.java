package dev.dimload.action.replay;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/** Whatever was loaded, undone and replayed, the tables are those of a fresh load of the files that remain. */
class RepairProperties {
    private static final int STEPS = Integer.getInteger("repair.steps", 22);
    private static final int MEMBERS = 25;
    private static final List<String> RULES = List.of("0", "1", "2", "2", "3", "6");
    private static final String SALE =
            "{kind: fact, %s, columns: {n: {type: integer}, day: {type: date}, total: {}}, lookups: {shop_sk: {dimension: %s, from: [code]}}}";

    @Property(tries = 2, seed = "1401", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void deltas(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "effective: filename", "key: n, time: day").play();
    }

    @Property(tries = 2, seed = "1402", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void snapshots(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "snapshot: true, max_deletes: 100%", "replace: [day], time: day").play();
    }

    @Property(tries = 2, seed = "1403", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void changeLogs(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "effective: {column: at}, delete: {column: op, values: D}", "append: true, time: day").play();
    }

    @Property(tries = 1, seed = "1404", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void numberedChangesOfSomeColumns(@ForAll @LongRange(min = 1L << 40) long seed) {
        String kind =
                "effective: {column: at, sequence: lsn}, source: {unchanged: [a0, s0]}, delete: {column: op, values: D}";
        new Story(seed, kind, "key: n, time: day").play();
    }

    @Property(tries = 1, seed = "1405", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void partialSnapshots(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "snapshot: true, snapshot_within: site, max_deletes: 100%", "key: n, time: day").play();
    }

    @Property(tries = 4, seed = "1406", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void factsWithNoTime(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "effective: filename", factModeOf(seed)).play();
    }

    @Property(tries = 3, seed = "1407", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void factsWithNoTimeWhoseDimensionIsNeverRepaired(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "effective: filename, keep: {undo: 0d}", factModeOf(seed)).playRepairing(Set.of("sale"));
    }

    private static String factModeOf(long seed) {
        return List.of("key: n", "append: true", "replace: [day]").get((int) (seed % 3));
    }

    /** One random run of commands, beside the files that it should come to. */
    private static final class Story {
        private final Random random;
        private final String kind;
        private final String factMode;
        private final TestHome home = new TestHome();
        private final Map<String, List<String>> inForce = Map.of("shop", new ArrayList<>(), "sale", new ArrayList<>());
        private final List<String> told = new ArrayList<>();
        private String columns = "{code: {}, site: {}, area: {scd: 2}, size: {scd: 1}}";
        private final List<String> loaded = new ArrayList<>();

        Story(long seed, String kind, String factMode) {
            this.random = new Random(seed);
            this.kind = kind;
            this.factMode = factMode;
        }

        void play() {
            playRepairing(inForce.keySet());
        }

        void playRepairing(Set<String> repaired) {
            try (home) {
                writeFeeds("shop", "sale");
                for (int step = 1; step <= STEPS; step++) {
                    String feed = random.nextInt(3) < (repaired.contains("shop") ? 1 : 2) ? "sale" : "shop";
                    int what = inForce.get(feed).size() < 2 || !repaired.contains(feed) ? 0 : random.nextInt(10);
                    if (what < 5) {
                        load(feed);
                    } else if (what < 8) {
                        undo(feed);
                    } else if (what == 8 || feed.equals("sale")) {
                        replayChangesNothing(feed);
                    } else {
                        changeRules();
                    }
                    if (step % 6 == 0 || step == STEPS) {
                        assertEqualsFreshLoad("fresh" + step);
                    }
                }
            }
        }

        private void load(String feed) {
            String name = "f" + (loaded.size() + 1) + "_" + day() + ".csv";
            loaded.add(name);
            told.add("load " + feed + " " + name);
            home.load(feed, name, feed.equals("shop") ? shops() : sales());
            inForce.get(feed).add(name);
            if (kind.contains("keep") && random.nextInt(3) == 0) {
                run("prune");
            }
        }

        private void undo(String feed) {
            int loads = inForce.get(feed).size();
            String name = inForce.get(feed).remove(random.nextInt(3) == 0 ? loads - 1 : random.nextInt(loads));
            run(
                    "undo",
                    feed,
                    "--load",
                    home.rows("select id from dimload.load where feed = '" + feed + "' and name = '" + name + "'")
                            .get(0));
        }

        private void replayChangesNothing(String feed) {
            String state = "select t.xmin, t.* from " + feed + " t order by t::text";
            List<String> before = home.rows(state);
            assertThat(run("replay", feed)).as("%s", told).contains("no difference");
            assertThat(home.rows(state)).as("%s", told).isEqualTo(before);
        }

        private void changeRules() {
            columns = "{code: {}, site: {}, area: {scd: %s}, size: {scd: %s}}".formatted(rule(), rule());
            told.add(columns);
            writeFeeds("shop", "sale");
            String versions =
                    "select code, valid_from, shop_sk from shop where shop_sk > 0 and not is_inferred and valid_from is distinct from valid_to";
            home.execute("drop table if exists before; create table before as " + versions);
            run("replay", "shop");
            assertThat(home.rows("select * from before join (" + versions
                            + ") now using (code, valid_from) where before.shop_sk <> now.shop_sk"))
                    .as("%s", told)
                    .isEmpty();
        }

        private void assertEqualsFreshLoad(String fresh) {
            writeFeeds(fresh + "shop", fresh + "sale");
            if (inForce.values().stream().anyMatch(List::isEmpty)) {
                return;
            }
            // Only facts with no time depend on the order of the two feeds' loads.
            Stream<String> names = Stream.concat(inForce.get("shop").stream(), inForce.get("sale").stream());
            for (String name :
                    (factMode.contains("time") ? names : names.sorted(comparing(loaded::indexOf))).toList()) {
                String feed = fresh + (inForce.get("shop").contains(name) ? "shop" : "sale");
                assertThat(home.run(
                                        "load",
                                        feed,
                                        home.path()
                                                .resolve("given")
                                                .resolve(name)
                                                .toString())
                                .exit())
                        .isZero();
            }
            String named = String.join(
                    ", ",
                    home.rows("select column_name from information_schema.columns where table_name = '" + fresh
                            + "shop' and column_name not like '%sk' order by 1"));
            String versions = "select " + named
                    + " from %1$sshop where %1$sshop_sk > 0 and not is_inferred and valid_from is distinct from valid_to order by code, valid_from";
            String facts =
                    "select n, day, total, code, valid_from, is_inferred from %1$ssale f left join %1$sshop d on d.%1$sshop_sk = f.shop_sk order by 1, 2, 3, 4, 5";
            for (String query : List.of(versions, facts)) {
                assertThat(home.rows(query.formatted(""))).as("%s", told).isEqualTo(home.rows(query.formatted(fresh)));
            }
        }

        private String shops() {
            String site = kind.contains("snapshot_within") && random.nextBoolean() ? "north" : "south";
            return IntStream.range(0, MEMBERS)
                    .filter(member -> member == 0 || random.nextInt(4) > 0)
                    .boxed()
                    .flatMap(member ->
                            Collections.nCopies(kind.contains("column: at") ? 1 + random.nextInt(2) : 1, member)
                                    .stream())
                    .map(member -> "%d,%s,%d,a%d,s%d,%s,%s\n"
                            .formatted(
                                    member,
                                    site,
                                    kind.contains("sequence") ? random.nextInt(9) : 0,
                                    random.nextInt(3),
                                    random.nextInt(2),
                                    day(),
                                    random.nextInt(8) == 0 ? "D" : ""))
                    .collect(joining("", "code,site,lsn,area,size,at,op\n", ""));
        }

        /** A third of them are alike in each file that has them. */
        private String sales() {
            return IntStream.range(0, 30)
                    .filter(n -> n == 0 || random.nextBoolean())
                    .mapToObj(n -> n % 3 == 1
                            ? "%d,2024-01-0%d,0,%1$d\n".formatted(n, 1 + n % 2)
                            : "%d,%s,%d,%d\n".formatted(n, day(), random.nextInt(3), random.nextInt(MEMBERS + 3)))
                    .collect(joining("", "n,day,total,code\n", ""));
        }

        private void writeFeeds(String shop, String sale) {
            home.feed(shop, "{key: code, " + kind + ", columns: " + columns + "}");
            home.feed(sale, SALE.formatted(factMode, shop));
        }

        private String run(String... command) {
            told.add(String.join(" ", command));
            TestHome.Result result = home.run(command);
            assertThat(result.exit()).as("%s: %s", told, result.all()).isZero();

            return result.out();
        }

        private String rule() {
            return RULES.get(random.nextInt(RULES.size()));
        }

        private LocalDate day() {
            return LocalDate.of(2024, 1, 1).plusDays(random.nextInt(20));
        }
    }
}
