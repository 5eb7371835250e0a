package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/**
 * Every file has the same few codes, and its own number in the other columns, or now and then nothing. Whichever columns come and go, a repair
 * that is not refused leaves each fact with the values of one load in force, and loses none of those.
 */
class FactTwinsProperties {
    private static final int STEPS = Integer.getInteger("twin.steps", 16);
    private static final List<String> COLUMNS = List.of("area", "size");

    @Property(tries = 3, seed = "1431", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void appendedFacts(@ForAll @LongRange(min = 1L << 40) long seed) {
        try (TestHome home = new TestHome()) {
            new Story(new Random(seed), home).play();
        }
    }

    private static final class Story {
        private final Random random;
        private final TestHome home;
        private final Set<String> inFeed = new TreeSet<>(COLUMNS);
        private final List<String> told = new ArrayList<>();

        /** The codes of each load in force, and the columns in which the table should have its number. */
        private final Map<Integer, List<String>> codes = new TreeMap<>();

        private final Map<Integer, Set<String>> filled = new TreeMap<>();

        private int loads;

        Story(Random random, TestHome home) {
            this.random = random;
            this.home = home;
        }

        void play() {
            writeFeed();
            for (int step = 0; step < STEPS; step++) {
                int what = codes.size() < 2 ? 0 : random.nextInt(8);
                if (what < 3) {
                    load();
                } else if (what < 5) {
                    moveColumn();
                } else {
                    repair(what == 5 ? 0 : pick(List.copyOf(codes.keySet())));
                }
                assertThat(home.rows("select code, area, size from item"))
                        .as("%s", told)
                        .containsExactlyInAnyOrderElementsOf(expected());
            }
        }

        private void load() {
            int load = ++loads;
            List<String> own = random.ints(1 + random.nextInt(3), 0, 2)
                    .mapToObj("c%d"::formatted)
                    .toList();
            told.add("load " + load + " " + own);
            String rows = own.stream()
                    .map(code -> code + "," + cell(load, "area", "") + "," + cell(load, "size", "") + "\n")
                    .collect(joining());
            home.load("item", load + ".csv", "code,area,size\n" + rows);
            codes.put(load, own);
            filled.put(load, new TreeSet<>(inFeed));
        }

        private void moveColumn() {
            String column = pick(COLUMNS);
            if (!inFeed.remove(column)) {
                inFeed.add(column);
            }
            told.add("columns " + inFeed);
            writeFeed();
        }

        /** Takes this load back, or replays for 0. An update has moved some rows, so their places say nothing. */
        private void repair(int undone) {
            home.execute("update item set code = code where area = '%d'".formatted(1 + random.nextInt(loads)));

            TestHome.Result result = undone == 0
                    ? home.run("replay", "item")
                    : home.run("undo", "item", "--load", Integer.toString(undone));
            told.add("undo " + undone + ": " + result.all());
            if (result.exit() != 0) {
                assertThat(result.err()).as("%s", told).contains("--force");
                return;
            }
            codes.remove(undone);
            for (int load : codes.keySet()) {
                if (load > undone) {
                    filled.get(load).addAll(inFeed);
                }
            }
        }

        private List<String> expected() {
            List<String> rows = new ArrayList<>();
            codes.forEach((load, own) -> {
                String cells = COLUMNS.stream()
                        .map(column -> "|" + (filled.get(load).contains(column) ? cell(load, column, "-") : "-"))
                        .collect(joining());
                own.forEach(code -> rows.add(code + cells));
            });
            return rows;
        }

        private static String cell(int load, String column, String empty) {
            return load % 4 == COLUMNS.indexOf(column) ? empty : Integer.toString(load);
        }

        private void writeFeed() {
            String columns = inFeed.stream().map(name -> ", " + name + ": {}").collect(joining());
            home.feed("item", "{kind: fact, append: true, columns: {code: {}" + columns + "}}");
        }

        private <T> T pick(List<T> among) {
            return among.get(random.nextInt(among.size()));
        }
    }
}
