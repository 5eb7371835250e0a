package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"key: [day, shop_sk]", "append: true"})
    void factsAreToldApartByTheirLookups(String mode) {
        String sale = "{kind: fact, time: day, " + mode
                + ", columns: {day: {type: date}%s}, lookups: {shop_sk: {dimension: shop, from: [code]}}}";
        home.feed("shop", WITHOUT_SIZE).feed("sale", sale.formatted(", state: {}"));
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\nB,Hills\n");
        home.load("sale", "1.csv", "day,code,state\n2024-02-01,A,open\n2024-02-01,B,paid\n2024-04-01,A,open\n");
        home.feed("sale", sale.formatted(""));
        succeeds("replay", "sale");

        String edit = "update sale set state = '%s' where day = '2024-02-01' and shop_sk = 1";
        home.execute(edit.formatted("paid"));

        assertThat(refused("undo", "sale")).contains("values in the column state");

        home.execute(edit.formatted("open"));
        assertThat(succeeds("undo", "sale")).contains("3 rows removed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"key: code | A,open | A,paid", "append: true | B,new | A,open;A,paid"})
    void aValueThatALoadGaveAnotherTimeOrATwinIsAnEditToo(String mode, String first, String second) {
        String feed = "{kind: fact, " + mode + ", columns: {code: {}%s}}";
        home.feed("item", feed.formatted(", state: {}"));
        home.load("item", "1.csv", "code,state\n" + first + "\n");
        home.load("item", "2.csv", "code,state\n" + second.replace(';', '\n') + "\n");
        home.feed("item", feed.formatted(""));
        succeeds("replay", "item");
        home.execute("update item set state = 'open' where state = 'paid'");

        home.run("undo", "item");

        assertThat(refused("undo", "item")).contains("values in the column state");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aValueOfAnotherLoadsTwinIsAnEdit(boolean twinIsUndone) {
        String feed = "{kind: fact, append: true, columns: {code: {}%s}}";
        home.feed("item", feed.formatted(", state: {}"));
        home.load("item", "1.csv", "code,state\nA,open\n");
        home.load("item", "2.csv", "code,state\nA,paid\n");
        home.feed("item", feed.formatted(""));
        succeeds("replay", "item");
        if (twinIsUndone) {
            succeeds("undo", "item", "--force");
        }
        home.execute("update item set state = case when state = 'open' then 'paid' else state end");
        List<String> before = whole("item");

        assertThat(refused("undo", "item")).contains("values in the column state");

        assertThat(whole("item")).isEqualTo(before);
    }

    @Test
    void aValueOfAFactThatWasReplacedIsAnEdit() {
        String feed = "{kind: fact, replace: code, columns: {code: {}%s}}";
        home.feed("item", feed.formatted(", state: {}"));
        home.load("item", "i_2024-01-01.csv", "code,state\nA,open\n");
        home.load("item", "i_2024-02-01.csv", "code,state\nA,paid\n");
        home.feed("item", feed.formatted(""));
        home.execute("update item set state = 'open'");
        succeeds("replay", "item");

        assertThat(refused("undo", "item")).contains("values in the column state");
    }

    @Test
    void versionsWithNoSurrogateKeyAreToldApartByTheirStarts() {
        home.execute("create table shop (code text, area text, size text, valid_from date, valid_to date)");
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        home.load("shop", "s_2024-02-01.csv", "code,area,size\nA,Hills,2\n");
        home.feed("shop", WITHOUT_SIZE);
        succeeds("replay", "shop");
        home.execute("update shop set size = case size when '1' then '2' else '1' end");

        assertThat(refused("undo", "shop")).contains("values in the column size");

        home.execute("update shop set size = case size when '1' then '2' else '1' end");
        succeeds("undo", "shop");
        assertThat(whole("shop")).containsExactly("A|Coast|1|2024-01-01|-");
    }

    @Test
    void aColumnThatIsBackInEveryLoadLeavesNoDigests() {
        String withSize = "{key: code, columns: {code: {}, area: {}, size: {}}}";
        home.feed("shop", withSize).load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        home.feed("shop", WITHOUT_SIZE);
        succeeds("replay", "shop");
        home.feed("shop", withSize);

        assertThat(succeeds("replay", "shop")).contains("no difference");

        assertThat(home.rows("table dimload.former_value")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: code", "kind: fact, key: code", "kind: fact, append: true"})
    void aColumnThatComesBackOverwritesAnEditOnlyByForce(String kind) {
        String feed = "{" + kind + ", columns: {code: {}%s}}";
        String size = ", size: {type: 'numeric(4,1)'}";
        home.feed("item", feed.formatted(size));
        home.load("item", "i_2024-01-01.csv", "code,size\nA,1\nB,2\n");
        home.feed("item", feed.formatted(""));
        succeeds("replay", "item");
        home.execute("alter table item alter size type numeric(6,2); update item set size = 7 where code = 'A'");
        home.feed("item", feed.formatted(size));

        assertThat(refused("undo", "item")).contains("values in the column size");
        assertThat(refused("replay", "item")).contains("overwrite values in the column size", "--force");
        succeeds("replay", "item", "--force");

        assertThat(home.rows("select code, size from item order by 1")).containsExactly("A|1.00", "B|2.00");
    }

    @Test
    void aCurrentValueThatWasFilledInIsNoEditOnceItsColumnIsNoLongerType6() {
        String feed = "{key: code, columns: {code: {}, area: {scd: %d}}}";
        home.feed("shop", feed.formatted(2)).load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nA,Hills\n");
        home.feed("shop", feed.formatted(6)).load("shop", "s_2024-03-01.csv", "code,area\nB,Moors\n");
        home.feed("shop", feed.formatted(1));

        succeeds("replay", "shop");

        assertThat(home.rows("select code, area from shop order by 1")).containsExactly("A|Hills", "B|Moors");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: code", "kind: fact, key: code"})
    void undoSaysThatAFormerColumnKeepsItsValuesUntilItIsDropped(String kind) {
        String feed = "{" + kind + ", columns: {code: {}%s}}";
        home.feed("item", feed.formatted(kind.contains("fact") ? ", size: {}" : ", size: {scd: 1}"));
        List.of(1, 2, 3, 4).forEach(n -> home.load("item", "i_2024-01-0" + n + ".csv", "code,size\nA," + n + "\n"));
        home.feed("item", feed.formatted(""));
        String note = "left the feed were not taken back: \"size\"";

        assertThat(succeeds("undo", "item", "--load", "3")).contains(note);
        assertThat(succeeds("undo", "item")).contains(note);

        assertThat(home.rows("select code, size from item")).containsExactly("A|4");
        home.execute("alter table item drop size");
        assertThat(succeeds("replay", "item") + succeeds("undo", "item")).doesNotContain(note);
    }

    @Test
    void undoOfALoadThatNeverHadAFormerColumnSaysNothingOfIt() {
        home.feed("item", "{kind: fact, key: code, columns: {code: {}, size: {}}}");
        home.load("item", "1.csv", "code,size\nA,1\n");
        home.feed("item", "{kind: fact, key: code, columns: {code: {}}}").load("item", "2.csv", "code\nB\n");
        succeeds("replay", "item");

        assertThat(succeeds("undo", "item")).contains("1 row removed").doesNotContain("not taken back");
    }

    @Test
    void aFormerColumnMayGainDecimals() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {type: 'numeric(4,1)'}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1.5\n");
        home.feed("shop", WITHOUT_SIZE);
        succeeds("replay", "shop");
        home.execute("alter table shop alter size type numeric(8,4)");

        assertThat(succeeds("undo", "shop")).contains("1 row removed");
    }

    @Test
    void anErasedValueOfAFormerColumnLeavesNoDigest() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\nB,Hills,2\n");
        home.feed("shop", WITHOUT_SIZE);
        succeeds("replay", "shop");

        succeeds("erase", "shop", "A");

        assertThat(home.rows("select count(*) from dimload.former_value")).containsExactly("1");
        succeeds("undo", "shop");
        assertThat(home.rows("table shop")).isEmpty();
    }
}
