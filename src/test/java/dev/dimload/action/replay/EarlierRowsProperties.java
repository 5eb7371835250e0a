package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/** Once all its loads are undone, in any order and with replays between, a table is again what it was before dimload. */
class EarlierRowsProperties {
    private static final int LOADS = 5;

    @Property(tries = 1, seed = "1421", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void keyedFacts(@ForAll @LongRange(min = 1L << 40) long seed) {
        play(new Random(seed), "key: code");
    }

    @Property(tries = 1, seed = "1422", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void appendedFacts(@ForAll @LongRange(min = 1L << 40) long seed) {
        play(new Random(seed), "append: true");
    }

    @Property(tries = 3, seed = "1423", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void replacedSlices(@ForAll @LongRange(min = 1L << 40) long seed) {
        play(new Random(seed), "replace: code");
    }

    @Property(tries = 1, seed = "1424", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void replacedTables(@ForAll @LongRange(min = 1L << 40) long seed) {
        play(new Random(seed), "replace: all");
    }

    private static void play(Random random, String mode) {
        try (TestHome home = new TestHome()) {
            home.execute("""
                    create table item (n serial primary key, code text, area text, remark text);
                    insert into item (code, area, remark) values ('0', 'a0', 'old'), ('1', 'a0', null), ('2', 'a1', 'older')""");
            List<String> before = home.rows("table item order by n");
            home.feed("item", "{kind: fact, " + mode + ", columns: {code: {}, area: {}}}");
            List<String> told = new ArrayList<>();
            for (int load = 1; load <= LOADS; load++) {
                String name = "f%d_2024-01-%02d.csv".formatted(load, load + random.nextInt(3));
                String rows = rows(random, load);
                told.add(name + ": " + rows);
                home.load("item", name, "code,area,file\n" + rows);
            }
            List<String> loads = new ArrayList<>(home.rows("select load_id from dimload.state order by 1"));
            Collections.shuffle(loads, random);
            for (String load : loads) {
                if (random.nextBoolean()) {
                    told.add("replay");
                    assertThat(home.run("replay", "item").all()).as("%s", told).contains("no difference");
                }
                told.add("undo " + load);
                TestHome.Result undo = home.run("undo", "item", "--load", load);
                // A load that only confirmed an earlier row does not show that nobody has edited it.
                if (undo.err().contains("it would overwrite")) {
                    undo = home.run("undo", "item", "--load", load, "--force");
                }
                assertThat(undo.exit()).as("%s: %s", told, undo.all()).isZero();
            }
            assertThat(home.rows("table item order by n")).as("%s", told).isEqualTo(before);
        }
    }

    private static String rows(Random random, int load) {
        return IntStream.range(0, 4)
                .filter(code -> code == 0 || random.nextBoolean())
                .mapToObj(code -> "%d,a%d,%d\n".formatted(code, random.nextInt(2), load))
                .collect(joining());
    }
}
