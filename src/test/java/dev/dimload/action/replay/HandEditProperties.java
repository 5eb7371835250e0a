package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/** Whatever was loaded and repaired, and whichever columns came and went, only force takes a typed value away. */
class HandEditProperties {
    private static final int STEPS = Integer.getInteger("edit.steps", 14);
    private static final List<String> COLUMNS = List.of("area", "size", "owner");
    private static final String CELLS =
            "code text, file text, area text, size text default 'none', owner text, remark text";
    private static final String VERSION = ", valid_from timestamptz, valid_to timestamptz, is_current boolean";

    @Property(tries = 2, seed = "1411", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void dimensions(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "key: code", VERSION + ", item_sk bigserial primary key").play();
    }

    @Property(tries = 1, seed = "1412", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void dimensionsWithNoSurrogateKey(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "key: code, snapshot: true, max_deletes: 100%", VERSION).play();
    }

    @Property(tries = 1, seed = "1413", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void keyedFacts(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "kind: fact, key: code", "").play();
    }

    @Property(tries = 1, seed = "1414", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void appendedFacts(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "kind: fact, append: true", ", loaded_at timestamptz default now()").play();
    }

    @Property(tries = 1, seed = "1415", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void replacedFacts(@ForAll @LongRange(min = 1L << 40) long seed) {
        new Story(seed, "kind: fact, replace: code", "").play();
    }

    /** One random run of loads and repairs. Before each repair, a cell is edited, and put back if the repair refuses. */
    private static final class Story {
        private final Random random;
        private final String kind;
        private final String moreColumns;
        private final TestHome home = new TestHome();
        private final Set<String> inFeed = new TreeSet<>(List.of("area", "size"));
        private final List<String> told = new ArrayList<>();
        private int step;
        private int repaired;

        Story(long seed, String kind, String moreColumns) {
            this.random = new Random(seed);
            this.kind = kind;
            this.moreColumns = moreColumns;
        }

        void play() {
            try (home) {
                home.execute("create table item (" + CELLS + moreColumns + ")");
                home.execute("insert into item (code, area, size%s) values ('0', 'v0', 'v0'%s)"
                        .formatted(
                                moreColumns.contains("valid_from") ? ", valid_from, is_current" : "",
                                moreColumns.contains("valid_from") ? ", '2020-01-01', true" : ""));
                writeFeed();
                for (step = 1; step <= STEPS; step++) {
                    List<String> loads = home.rows("select 1 from pg_class where relname = 'state'")
                                    .isEmpty()
                            ? List.of()
                            : home.rows("select load_id from dimload.state order by 1");
                    int what = loads.size() < 2 ? 0 : random.nextInt(10);
                    if (what < 3) {
                        load();
                    } else if (what < 5) {
                        moveColumn();
                    } else {
                        repairAnEditedTable(
                                what < 8 ? List.of("replay", "item") : List.of("undo", "item", "--load", pick(loads)));
                    }
                }
                assertThat(repaired).as("%s", told).isPositive();
            }
        }

        private void load() {
            String name = "f%d_2024-01-%02d.csv".formatted(step, 1 + random.nextInt(20));
            String rows = IntStream.range(0, 4)
                    .filter(code -> code == 0 || random.nextBoolean())
                    .mapToObj(code -> "%d,v%d,v%d,v%d,%d\n"
                            .formatted(code, random.nextInt(2), random.nextInt(2), random.nextInt(2), step))
                    .collect(joining());
            told.add(name + ": " + rows);
            home.load("item", name, "code,area,size,owner,file\n" + rows);
        }

        private void moveColumn() {
            String column = pick(COLUMNS);
            if (inFeed.size() == 1 || !inFeed.remove(column)) {
                inFeed.add(column);
            }
            told.add("columns " + inFeed);
            writeFeed();
            load();
        }

        private void repairAnEditedTable(List<String> command) {
            String column = random.nextInt(6) == 0 ? "remark" : pick(COLUMNS);
            String[] row = pick(home.rows("select ctid, quote_nullable(" + column + ") from item order by item::text"))
                    .split("\\|");
            home.execute("update item set %s = 'typed' where ctid = '%s'".formatted(column, row[0]));
            told.add(command + " with " + home.rows("select * from item where item::text like '%typed%'"));
            List<String> before = home.rows("select * from item order by item::text");

            TestHome.Result result = home.run(command.toArray(String[]::new));

            told.add(result.all());
            assertThat(home.rows("select 1 from item where " + column + " = 'typed'"))
                    .as("%s", told)
                    .isNotEmpty();
            if (result.exit() != 0) {
                assertThat(result.exit()).as("%s", told).isOne();
                assertThat(result.err()).as("%s", told).doesNotContain("unexpected error");
                assertThat(home.rows("select * from item order by item::text")).isEqualTo(before);
            }
            home.execute("update item set %1$s = %2$s where %1$s = 'typed'".formatted(column, row[1]));
            if (result.exit() == 0 || home.run(command.toArray(String[]::new)).exit() == 0) {
                repaired++;
            }
        }

        private void writeFeed() {
            boolean hasVersions = moreColumns.contains("valid_from");
            String columns = inFeed.stream()
                    .map(name -> name
                            + (hasVersions
                                    ? ": {scd: " + (name.equals("area") ? "2" : "1, overwrite: all") + "}"
                                    : ": {}"))
                    .collect(joining(", "));
            home.feed(
                    "item",
                    "{" + kind + (hasVersions ? ", max_rejects: 100%" : "") + ", columns: {code: {}, file: {"
                            + (hasVersions ? "scd: 0" : "") + "}, " + columns + "}}");
        }

        private String pick(List<String> among) {
            return among.get(random.nextInt(among.size()));
        }
    }
}
