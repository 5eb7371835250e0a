package dev.dimload.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A column that has left its feed keeps its values, and people may go on to edit them. */
class FormerColumnsTest extends WithHome {
    private static final String WITHOUT_SIZE = "{key: code, columns: {code: {}, area: {}}}";

    @Test
    void aFormerColumnIsGuardedInTheRowsOfLoadsThatNeverHadIt() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        home.feed("shop", WITHOUT_SIZE);
        succeeds("replay", "shop");
        home.load("shop", "s_2024-03-01.csv", "code,area\nB,Hills\n");
        home.execute("update shop set size = 'typed' where code = 'B'");

        assertThat(refused("undo", "shop")).contains("values in the column size", "nothing was undone");

        home.execute("update shop set size = null where code = 'B'");
        succeeds("undo", "shop");
        succeeds("undo", "shop");
        assertThat(home.rows("table shop")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource
    void anEditOfAFormerColumnIsNeverUndone(String feed, boolean beforeTheReplay) {
        home.feed("item", feed.formatted(", size: {}"));
        home.load("item", "i_2024-01-01.csv", "code,area,size\nA,Coast,1\nB,Coast,2\n");
        home.load("item", "i_2024-03-01.csv", "code,area,size\nC,Hills,3\n");
        home.feed("item", feed.formatted(""));
        String edit = "update item set size = '2' where code = 'A'";
        if (beforeTheReplay) {
            home.execute(edit);
        }
        succeeds("replay", "item");
        succeeds("replay", "item");
        home.execute(edit);

        assertThat(refused("undo", "item", "--load", "1")).contains("values in the column size");
        succeeds("undo", "item");
        assertThat(refused("undo", "item")).contains("values in the column size");
        assertThat(home.rows("select code, size from item order by 1")).containsExactly("A|2", "B|2");

        home.execute("update item set size = null where code = 'A'");
        succeeds("undo", "item");
        assertThat(home.rows("table item")).isEmpty();
    }

    static Stream<Arguments> anEditOfAFormerColumnIsNeverUndone() {
        return Stream.of("key: code", "kind: fact, key: code", "kind: fact, append: true", "kind: fact, replace: area")
                .map(kind -> "{" + kind + ", columns: {code: {}, area: {}%s}}")
                .flatMap(feed -> Stream.of(Arguments.of(feed, false), Arguments.of(feed, true)));
    }

    @Test
    void aBuriedUndoKeepsWhatWasTypedInAColumnThatOnlyEarlierLoadsHad() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {scd: 1}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        home.feed("shop", WITHOUT_SIZE);
        home.load("shop", "s_2024-03-01.csv", "code,area\nB,Hills\n");
        home.load("shop", "s_2024-04-01.csv", "code,area\nC,Moors\n");
        home.execute("update shop set size = 'typed' where code = 'B'");

        assertThat(refused("undo", "shop", "--load", "2")).contains("values in the column size");
        succeeds("undo", "shop", "--load", "1");

        assertThat(home.rows("select code, size from shop order by 1")).containsExactly("B|typed", "C|-");
    }

    @Test
    void anErasedValueOfAFormerColumnLeavesNoDigest() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\nB,Hills,2\n");
        home.feed("shop", WITHOUT_SIZE);
        succeeds("replay", "shop");

        succeeds("erase", "shop", "A");

        assertThat(home.rows("select sum(cardinality(digests)) from dimload.former_value"))
                .containsExactly("1");
        succeeds("undo", "shop");
        assertThat(home.rows("table shop")).isEmpty();
    }
}
