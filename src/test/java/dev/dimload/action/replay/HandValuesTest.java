package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that no load wrote, and that an undo or a replay would take away. */
class HandValuesTest extends WithHome {
    private static final String FEED = "{%s, columns: {code: {}, area: {%s}%s}}";
    private static final List<String> KINDS = List.of("key: code", "kind: fact, key: code", "kind: fact, append: true");

    static List<String> kinds() {
        return KINDS;
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aDefaultIsNoLossButAnEditOfItIs(String kind) {
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\n");
        home.execute("alter table item add rating numeric(3,1) not null default 2, add state text default 'it''s ?'");
        home.load("item", "i_2024-02-01.csv", "code,area\nB,Hills\nC,Moors\n");
        home.execute("update item set rating = 5 where code = 'C'");

        assertThat(refused("undo", "item"))
                .contains("values in the column rating", "\"C", "--force")
                .doesNotContain("\"B");

        home.execute("update item set rating = default");
        succeeds("undo", "item");
        assertThat(home.rows("select code, rating, state from item")).containsExactly("A|2.0|it's ?");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void stampsGoWithTheirRowsAndOtherColumnsOfTheirTableAreGuarded(String kind) {
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\n");
        home.execute("""
                alter table item add n int generated always as identity, add added timestamp default timezone('utc', now()),
                    add loud text generated always as (upper(area)) stored, add touched timestamptz, add remark text;
                create function touch() returns trigger language plpgsql as $$
                begin new.remark := trim(new.remark); NEW.touched = clock_timestamp(); return new; end $$;
                create trigger touch before insert or update on item for each row execute function touch()""");
        home.load("item", "i_2024-02-01.csv", "code,area\nB,Hills\n");
        home.execute("update item set remark = 'typed'");

        assertThat(refused("undo", "item")).contains("values in the column remark");
        assertThat(refused("undo", "item", "--load", "1")).contains("values in the column remark");

        home.execute("update item set remark = null where code = 'B'");
        succeeds("undo", "item");
        assertThat(home.rows("select code, remark from item")).containsExactly("A|typed");
    }

    @Test
    void onlyAConstantDefaultIsWorkedOut() {
        feed("key: code", "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\n");
        home.execute("""
                create type "Odd size" as enum ('small');
                alter table item add a int default -1, add b varchar(9) default 'a''b'::varchar(3), add c boolean default false,
                    add d text[] default array[]::text[], add e "Odd size" default 'small', add f jsonb default '{}',
                    add g timestamp(0) default '2024-01-01'::timestamp(0), add h money default 0, add i bit(2) default b'10'""");
        assertThat(succeeds("undo", "item", "--dry-run")).contains("1 removed");
        home.execute("create sequence ticket; alter table item add ticket bigint default 1000 + nextval('ticket')");

        assertThat(refused("undo", "item", "--dry-run")).contains("values in the column ticket");

        assertThat(home.rows("select last_value from ticket")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "[area]"})
    void undoBringsReplacedFactsBackWholeAfterAReplay(String replace) {
        feed("kind: fact, replace: " + replace, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\nB,\n");
        home.execute("""
                alter table item add n serial, add remark text, add loud text generated always as (upper(area)) stored;
                update item set remark = 'typed' where code = 'B'""");
        List<String> before = whole("item");
        home.load("item", "i_2024-02-01.csv", "code,area\nC,Coast\nD,\n");

        assertThat(succeeds("replay", "item")).contains("no difference");
        succeeds("undo", "item");

        assertThat(whole("item")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"remark = 'typed'", "area = 'typed'"})
    void aPlaceholderThatNothingPointsAtStaysIfItWasEdited(String edit) {
        home.feed("item", """
                {key: code, columns: {code: {}, area: {placeholder: none}, boss: {scd: 1}, deputy: {scd: 1}},
                 lookups: {boss_sk: {dimension: item, from: boss}, deputy_sk: {dimension: item, from: deputy}}}""");
        home.load("item", "i_2024-01-01.csv", "code,area,boss,deputy\nA,Coast,,\n");
        home.load("item", "i_2024-02-01.csv", "code,area,boss,deputy\nB,Hills,X,Y\n");
        home.execute("alter table item add remark text; update item set " + edit + " where code = 'X'");

        succeeds("undo", "item");

        assertThat(home.rows("select code, item::text like '%typed%' from item where item_sk > 0 order by 1"))
                .containsExactly("A|f", "X|t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: n", "append: true"})
    void aFactWithNoTimeStaysOnTheVersionThatSomeoneGaveIt(String mode) {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}}}");
        home.feed(
                "sale",
                "{kind: fact, " + mode + ", columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nA,Hills\n");
        home.load("sale", "1.csv", "n,code\n1,A\n");
        home.execute("update sale set shop_sk = 1");

        assertThat(refused("replay", "sale")).contains("by hand");

        assertThat(whole("sale")).containsExactly("1|1");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void undoByForceRemovesThem(String kind) {
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("item", "i_2024-02-01.csv", "code,area\nB,Hills\n");
        home.execute("alter table item add remark text; update item set remark = 'typed'");

        assertThat(succeeds("undo", "item", "--force", "--dry-run")).contains("would undo item, load 2", "1 removed");
        succeeds("undo", "item", "--force");

        assertThat(home.rows("select code, remark from item")).containsExactly("A|typed");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aColumnThatLoadsWroteIsNoStampWhateverItsDefault(String kind) {
        feed(kind, ", seen: {type: date}").load("item", "i_2024-01-01.csv", "code,area,seen\nA,Coast,2024-01-01\n");
        home.execute("alter table item alter seen set default current_date");
        feed(kind, "");
        succeeds("replay", "item");
        home.execute("update item set seen = '2024-05-05'");

        assertThat(refused("undo", "item")).contains("values in the column seen");
        feed(kind, ", seen: {type: date}");
        assertThat(refused("replay", "item")).contains("values in the column seen");
    }

    @ParameterizedTest
    @MethodSource
    void anEditOfAColumnThatJoinedTheFeedLaterIsKept(String kind, String edit) {
        feed(kind, "").load("item", "i_2023-01-01.csv", "code,area,size\nZ,Fens,9\n");
        home.load("item", "i_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        feed(kind, ", size: {}").load("item", "i_2024-02-01.csv", "code,area,size\nB,Hills,2\n");
        home.execute("update item set " + edit);
        List<String> before = whole("item");

        assertThat(refused("replay", "item")).contains("by hand", "--force");
        assertThat(refused("undo", "item", "--load", "1")).contains("by hand", "--force");
        assertThat(whole("item")).isEqualTo(before);

        succeeds("replay", "item", "--force");
        assertThat(home.rows("select code, size from item order by 1")).containsExactly("A|1", "B|2", "Z|9");
    }

    static Stream<Arguments> anEditOfAColumnThatJoinedTheFeedLaterIsKept() {
        return KINDS.stream()
                .flatMap(kind -> Stream.of("size = '2' where code = 'A'", "size = '7' where code = 'B'", "size = null")
                        .map(edit -> Arguments.of(kind, edit)));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aColumnThatJoinedLaterGetsItsPastAndTheRowsKeepTheirOtherValues(String kind) {
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        feed(kind, ", size: {}").load("item", "i_2024-02-01.csv", "code,area,size\nB,Hills,2\n");
        home.execute("alter table item add remark text; update item set remark = lower(code)");

        succeeds("replay", "item");

        assertThat(home.rows("select code, size, remark from item order by 1")).containsExactly("A|1|a", "B|2|b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "key: code | default",
                "key: code | 'typed'",
                "key: code | null",
                "kind: fact, key: code | 'typed'",
                "kind: fact, key: code | null"
            },
            quoteCharacter = '"')
    void aBuriedUndoKeepsAnEditOfWhatAnEarlierLoadWrote(String kind, String value) {
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("item", "i_2024-02-01.csv", "code,area\nB,Hills\n");
        home.load("item", "i_2024-03-01.csv", "code,area\nA,Coast\nC,Moors\n");
        home.execute("alter table item alter area set default 'none'; update item set area = " + value
                + " where code = 'A'");

        assertThat(refused("undo", "item", "--load", "2")).contains("by hand", "\"A\"");

        succeeds("undo", "item", "--load", "2", "--force");
        assertThat(home.rows("select code, area from item order by 1")).containsExactly("A|Coast", "C|Moors");
    }

    @ParameterizedTest
    @MethodSource
    void aReplayKeepsAnEditOfARowFromBeforeDimload(String kind, String value) {
        home.execute("""
                create table item (code text, area text default 'none');
                insert into item values ('A', 'Coast'), ('B', 'Fens')""");
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\nB,Hills\n");
        assertThat(succeeds("replay", "item")).contains("no difference");
        home.execute("update item set area = " + value + " where code = 'A'");
        List<String> before = whole("item");

        assertThat(refused("replay", "item")).contains("values in the column area", "\"A\"");
        assertThat(whole("item")).isEqualTo(before);
    }

    static Stream<Arguments> aReplayKeepsAnEditOfARowFromBeforeDimload() {
        return Stream.of("key: code", "kind: fact, key: code")
                .flatMap(kind -> Stream.of("'typed'", "null", "default").map(value -> Arguments.of(kind, value)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: code", "kind: fact, key: code"})
    void aValueFromBeforeDimloadStaysInAColumnThatNoFileGaveIt(String kind) {
        home.execute("create table item (code text, area text, size text); insert into item values ('A', 'Fens', '9')");
        feed(kind, "").load("item", "i_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("item", "i_2024-02-01.csv", "code,area\nA,Lakes\n");
        feed(kind, ", size: {" + (kind.contains("fact") ? "" : "scd: 1") + "}")
                .load("item", "i_2024-03-01.csv", "code,area,size\nB,Hills,2\n");

        assertThat(succeeds("replay", "item")).contains("no difference");
        succeeds("undo", "item", "--load", "2");

        assertThat(whole("item")).containsExactly("A|Coast|9", "B|Hills|2");

        succeeds("undo", "item");
        succeeds("undo", "item");
        assertThat(whole("item")).containsExactly("A|Fens|9");
    }

    @Test
    void aBuriedUndoLetsALaterLoadFillButNotOverwriteARowFromBeforeDimload() {
        home.execute("""
                create table item (item_sk serial, code text, area text, size text, valid_from date, valid_to date);
                insert into item values (default, 'A', 'Coast', null, '2020-01-01'), (default, 'B', 'Fens', 5, '2020-01-01')""");
        home.feed("item", "{key: code, columns: {code: {}, area: {}, size: {scd: 1, overwrite: current}}}");
        home.load("item", "i_2024-01-01.csv", "code,area,size\nA,Wrong,\n");
        home.load("item", "i_2024-02-01.csv", "code,area,size\nB,Wrong,5\n");
        home.load("item", "i_2024-03-01.csv", "code,area,size\nA,Coast,7\nB,Fens,8\n");

        assertThat(refused("undo", "item", "--load", "2")).contains("values in the column size", "\"B\"");
        succeeds("undo", "item", "--load", "1");

        assertThat(home.rows("select * from item where code = 'A'")).containsExactly("1|A|Coast|7|2020-01-01|-");
    }

    @Test
    void aBuriedUndoKeepsWhatAnEarlierLoadWroteInAColumnThatTheUndoneOneLacked() {
        feed("kind: fact, key: code", ", size: {}").load("item", "1.csv", "code,area,size\nA,Coast,1\n");
        feed("kind: fact, key: code", "").load("item", "2.csv", "code,area,size\nA,Lakes,1\n");
        feed("kind: fact, key: code", ", size: {}").load("item", "3.csv", "code,area,size\nB,Hills,2\n");

        succeeds("undo", "item", "--load", "2");

        assertThat(whole("item")).containsExactly("A|Coast|1", "B|Hills|2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"append: true | (A,Coast)", "key: code | (A)"})
    void forceNamesTheFactsWhoseEditedCopiesItCannotTell(String mode, String named) {
        home.execute("create table item (code text, area text)");
        feed("kind: fact, " + mode, "").load("item", "1.csv", "code,area\nA,Coast\n");
        home.execute("update item set code = 'typed'");

        assertThat(succeeds("replay", "item", "--force")).contains("remove any edited copy of: \"" + named);

        assertThat(whole("item")).containsExactly("A|Coast", "typed|Coast");
    }

    @Test
    void appendedTwinsOfFactsFromBeforeDimloadCanBeUndone() {
        home.execute("create table item (code text, area text); insert into item values ('A', 'Coast')");
        feed("kind: fact, append: true", "").load("item", "1.csv", "code,area\nA,Coast\n");
        home.load("item", "2.csv", "code,area\nB,Hills\n");

        succeeds("undo", "item", "--load", "1");

        assertThat(whole("item")).containsExactly("A|Coast", "B|Hills");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update item set area = 'typed' where valid_to is null",
                "delete from item where code = 'A' and valid_to is null; update item set valid_to = null where code = 'A'"
            })
    void forceMendsVersionsWithNoSurrogateKeyAndKeepsThoseFromBeforeDimload(String edit) {
        home.execute("""
                create table item (code text, area text, valid_from date, valid_to date);
                insert into item values ('A', 'Fens', '2020-01-01', null), ('B', 'Fens', '2020-01-01', '2021-01-01')""");
        home.feed("item", FEED.formatted("key: code", "", ""));
        home.load("item", "i_2024-01-01.csv", "code,area\nA,Coast\nB,Hills\nC,Moors\n");
        List<String> loaded = whole("item");
        home.execute(edit);

        assertThat(refused("replay", "item")).contains("changed by hand", "\"A\"");
        succeeds("replay", "item", "--force");

        assertThat(whole("item")).isEqualTo(loaded);
    }

    private TestHome feed(String kind, String moreColumns) {
        return home.feed("item", FEED.formatted(kind, kind.contains("fact") ? "" : "scd: 1", moreColumns));
    }
}
