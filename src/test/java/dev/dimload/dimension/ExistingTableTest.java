package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExistingTableTest extends WithHome {
    private static final String SYSTEM = "system: {surrogate: k, valid_from: since, valid_to: until, current: live%s}";

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "bit; ; 0; 1",
                "smallint; ; 0; 1",
                "numeric(1); ; 0; 1",
                "boolean; ; f; t",
                "char(1); , current_values: [Y, N]; N; Y"
            })
    void anyKindOfFlagServesAndTwoChangesOnOneDayAddTwoVersions(String type, String values, String no, String yes) {
        home.execute(
                "create schema \"Dw\"; create table \"Dw\".\"Rep\" (\"K\" int generated always as identity, \"Id\" int, \"Area\" varchar(9),"
                        + " \"Since\" date, \"Until\" date, \"Live\" " + type + ")");
        home.feed(
                "rep",
                "{table: dw.rep, key: id, columns: {id: {}, area: {}}, "
                        + SYSTEM.formatted(values == null ? "" : values) + "}");
        home.load("rep", "a.csv", "id,area\n1,north\n", "--as-of", "2022-01-01 08:00");
        home.load("rep", "b.csv", "id,area\n1,south\n", "--as-of", "2022-01-01 09:00");

        assertThat(whole("\"Dw\".\"Rep\""))
                .containsExactly("1|1|north|2022-01-01|2022-01-01|" + no, "2|1|south|2022-01-01|-|" + yes);
    }

    @Test
    void foundHistoryIsSealedAndItsSequenceIsMovedOn() {
        home.execute("""
                create table rep (k serial primary key, id int, area text, note text default 'kept', since timestamp, until timestamp, live boolean);
                insert into rep values (40, 1, 'east ', 'old', null, '2020-01-01', false), (41, 1, 'west ', 'old', '2020-01-01', '9999-12-31', true)""");
        home.feed(
                "rep", "{key: id, columns: {id: {}, area: {}}, " + SYSTEM.formatted(", open_end: '9999-12-31'") + "}");
        List<String> found = whole("rep");

        assertThat(home.load("rep", "2019-01-01.csv", "id,area\n1,west\n").counts())
                .isEqualTo("read=1 unchanged=1");
        assertFails(home.tryLoad("rep", "2019-01-02.csv", "id,area\n1,east\n"), "sealed", "area");
        assertThat(home.load("rep", "2020-01-01.csv", "id,area\n1,north\n").err())
                .contains("lagged", "create index on");

        assertThat(whole("rep"))
                .containsExactly(
                        "40|1|east |old|-|2020-01-01 00:00:00|f",
                        "41|1|west |old|2020-01-01 00:00:00|2020-01-01 00:00:00|f",
                        "42|1|north|kept|2020-01-01 00:00:00|9999-12-31 00:00:00|t");
        undo("rep");
        assertThat(whole("rep")).isEqualTo(found);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "(1, 7, 'a', '2020-01-01', '2999-01-01', true); 2999-01-01",
                "(1, 7, 'a', '2020-01-01', null, true), (2, 7, 'b', '2021-01-01', null, true); two current rows"
            })
    void unsoundHistoryFailsTheLoad(String rows, String words) {
        home.execute(
                "create table rep (k int, id int, area text, since date, until date, live boolean); insert into rep values "
                        + rows);
        home.feed("rep", "{key: id, columns: {id: {}, area: {}}, " + SYSTEM.formatted("") + "}");

        assertFails(home.tryLoad("rep", "a.csv", "id,area\n7,c\n"), "key \"7\"", words);
    }

    @Test
    void aTableWithNoSystemColumnsIsUpsertedAndTakesNoOlderValues() {
        home.execute("create table fee (code varchar(4) primary key, price money not null)");
        home.feed("fee", "{key: code, columns: {code: {}, price: {scd: 1}}}");
        home.load("fee", "2022-01-01.csv", "code,price\na,1.5\nb,2\n");
        List<String> first = whole("fee");

        assertThat(home.load("fee", "2022-03-01.csv", "code,price\na,1.50\nb,3\nc,4\n")
                        .counts())
                .isEqualTo("read=3 new=1 type1=1 unchanged=1");
        assertFails(home.tryLoad("fee", "2022-02-01.csv", "code,price\na,9\n"), "no validity columns");
        assertFails(home.tryLoad("fee", "2022-04-01.csv", "code,price\na,\n"), "line 2", "NOT NULL");
        undo("fee");
        assertThat(whole("fee")).isEqualTo(first);
    }

    @Test
    void anUpdateStampThatMayNotBeNullIsSetOnInsert() {
        home.execute("create table fee (code text, made date, changed timestamp(3) not null)");
        home.feed("fee", "{key: code, columns: {code: {}}, system: {created_at: made, updated_at: changed}}");
        home.load("fee", "a.csv", "code\na\n");

        assertThat(home.rows("select code, made = changed::date from fee")).containsExactly("a|t");
    }

    @Test
    void aFlagAloneKeepsHistoryAndRetiresMembers() {
        home.execute("create table rep (id int, area text, is_current boolean)");
        home.feed("rep", "{key: id, snapshot: true, columns: {id: {}, area: {}}}");
        home.load("rep", "a.csv", "id,area\n1,north\n2,north\n");
        home.load("rep", "b.csv", "id,area\n1,south\n");
        List<String> second = whole("rep");
        home.load("rep", "c.csv", "id,area\n1,north\n2,north\n");

        assertThat(whole("rep")).containsExactly("1|north|f", "1|north|t", "1|south|f", "2|north|f", "2|north|t");
        undo("rep");
        assertThat(whole("rep")).isEqualTo(second);
    }

    @Test
    void aFeedThatDoesNotFitIsWrongAndTheTableIsNotAltered() {
        home.execute("create table rep (id int, area text, mail text, is_current boolean)");
        home.feed("rep", "{key: id, columns: {id: {}, arae: {}, mail: {scd: 1}}}");

        TestHome.Result result = home.tryLoad("rep", "a.csv", "id,arae,mail\n1,a,b\n");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("rep.yaml", "did you mean area?", "overwrite: all");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "unique (area); 5",
                "check (area <> 'a9'); 5",
                "unique (area); 3000",
                "foreign key (area) references areas; 3000"
            })
    void aConstraintFailsTheFileAndNamesTheKey(String constraint, int rows) {
        home.execute(
                "create table areas (name text primary key); insert into areas select 'a' || n from generate_series(10, 4000) n;"
                        + "create table rep (id text, area text, " + constraint + ")");
        home.feed("rep", "{key: id, columns: {id: {}, area: {scd: 1}}}");
        String offender = constraint.startsWith("unique") ? "a10" : "a9";

        assertFails(
                home.tryLoad(
                        "rep",
                        "a.csv",
                        numbered("id,area", 10, 9 + rows, n -> "r" + n + ",a" + n) + "culprit," + offender + "\n"),
                "culprit",
                offender);
        assertThat(whole("rep")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "; ",
                "partition by list (live); create table rep_now partition of rep for values in (true)! create table rep_past partition of rep default",
                "partition by hash (id); create table rep_0 partition of rep for values with (modulus 2, remainder 0)!"
                        + " create table rep_1 partition of rep for values with (modulus 2, remainder 1)! create index on rep (id)"
            })
    void largeLoadsWorkWithoutAnIndexAndOnPartitions(String partitioning, String parts) {
        home.execute(
                "create table rep (k bigserial, id int, area text, since timestamptz, until timestamptz, live boolean) "
                        + Objects.toString(partitioning, "") + ";"
                        + Objects.toString(parts, "").replace('!', ';'));
        home.feed("rep", "{key: id, columns: {id: {}, area: {}}, " + SYSTEM.formatted("") + "}");
        home.load("rep", "2022-01-01.csv", numbered("id,area", 1, 21_000, n -> n + ",a"));

        assertThat(home.load(
                                "rep",
                                "2022-03-01.csv",
                                numbered("id,area", 1, 21_500, n -> n + (n % 10 == 0 ? ",b" : ",a")))
                        .counts())
                .isEqualTo("read=21500 new=500 type2=2100 unchanged=18900");
        List<String> second = whole("rep");
        home.load("rep", "2022-02-01.csv", numbered("id,area", 1, 21_000, n -> n + (n % 7 == 0 ? ",c" : ",a")));

        assertThat(home.rows("select area, live, count(*) from rep group by 1, 2 order by 1, 2"))
                .containsExactly("a|f|4800", "a|t|19350", "b|t|2150", "c|f|3000");
        undo("rep");
        assertThat(whole("rep")).isEqualTo(second);
    }
}
