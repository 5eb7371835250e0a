package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dimload.TestDatabase;
import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherToolsTablesTest extends WithHome {
    private static final String MILL =
            "{key: code, columns: {code: {}, county: {}}, system: {surrogate: id, valid_from: starts, valid_to: ends%s}}";
    private static final String VERSIONS =
            "select county, starts, ends from mill where starts <= coalesce(ends, starts) order by starts";

    private void createMill(String type, String firstEnd) {
        home.execute("""
                create table mill (id serial primary key, code text, county text, starts %1$s, ends %1$s);
                insert into mill (code, county, starts, ends) values ('M', 'Kent', '2001-03-01', '%2$s'), ('M', 'Fife', '2005-10-15', null)""".formatted(type, firstEnd));
    }

    @ParameterizedTest
    @CsvSource({
        "date, 2005-10-14, day",
        "timestamp, 2005-10-14, day",
        "timestamp, 2005-10-14 23:59:59, second",
        "timestamptz, 2005-10-14 23:59:59.999, millisecond"
    })
    void inclusiveEndsAreFoundKeptAndFollowed(String type, String firstEnd, String step) {
        createMill(type, firstEnd);
        home.execute("alter table mill rename starts to start_date; alter table mill rename ends to end_date");
        assertThat(home.run("init", "--table", "mill", "--key", "code").exit()).isZero();
        assertThat(home.read("routes/mill.yaml")).contains("inclusive_end: " + step);
        home.feed(
                "visit",
                "{kind: fact, key: n, time: day, columns: {n: {}, day: {type: date}}, lookups: {id: {dimension: mill}}}");
        home.load("visit", "v.csv", "n,day,code\n1,2007-01-01,M\n2,2009-04-19,M\n3,2009-04-20,M\n");
        List<String> before = whole("mill");

        home.load("mill", "2009-04-20.csv", "code,county\nM,Down\n");
        home.load("mill", "2008-01-01.csv", "code,county\nM,Mayo\n");

        assertThat(home.rows("select county, end_date + interval '1 " + step
                        + "' = lead(start_date) over (order by start_date) from mill order by start_date"))
                .containsExactly("Kent|t", "Fife|t", "Mayo|t", "Down|-");
        assertThat(
                        home.rows(
                                "select county, day between start_date and coalesce(end_date, day) from visit join mill using (id) order by n"))
                .containsExactly("Fife|t", "Mayo|t", "Down|t");
        assertThat(home.run("check").exit()).isZero();
        undo("mill");
        undo("mill");
        assertThat(whole("mill")).isEqualTo(before);
    }

    @Test
    void aSecondChangeOnOneDayLeavesNoTwoRowsForThatDay() {
        createMill("timestamp", "2005-10-14");
        home.feed("mill", MILL.formatted(", inclusive_end: day"));

        home.load("mill", "2009-04-20T1000.csv", "code,county\nM,Down\n");
        home.load("mill", "2009-04-20T1500.csv", "code,county\nM,Mayo\n");

        assertThat(home.rows(VERSIONS))
                .containsExactly(
                        "Kent|2001-03-01 00:00:00|2005-10-14 00:00:00",
                        "Fife|2005-10-15 00:00:00|2009-04-19 00:00:00",
                        "Mayo|2009-04-20 00:00:00|-");
        assertThat(home.run("check").exit()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2005-10-14 | ''                     | set system.inclusive_end: day
            2005-10-15 | , inclusive_end: day   | end where the next one starts
            """)
    void aLoadThatMeetsTheOtherHabitIsRefused(String firstEnd, String setting, String reason) {
        createMill("date", firstEnd);
        home.feed("mill", MILL.formatted(setting));

        assertFails(home.tryLoad("mill", "2009-04-20.csv", "code,county\nM,Down\n"), reason);
        assertThat(home.run("check").out()).contains(reason);
    }

    @Test
    void aDaysAbsenceIsNoHabit() {
        createMill("date", "2005-10-15");
        home.execute(
                "insert into mill (code, starts, ends) values ('N', '2001-03-01', '2002-01-01'), ('N', '2002-01-02', null)");
        home.feed("mill", MILL.formatted(""));

        home.load("mill", "2009-04-20.csv", "code,county\nM,Down\n");

        assertThat(home.run("check").exit()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inADbtSnapshotADeletedMemberReturnsAndVersionsKeepTheirOwnTimes(boolean throughInit) {
        home.execute("""
                create table snap (id text, tier text, dbt_scd_id text, dbt_updated_at timestamp, dbt_valid_from timestamp, dbt_valid_to timestamp, dbt_is_deleted text);
                insert into snap values ('A', 'red', 'a1', '2024-01-01', '2024-01-01', '2024-02-01', 'False'), ('A', 'red', 'a2', '2024-02-01', '2024-02-01', null, 'True'),
                    ('B', 'red', 'b1', '2024-01-01', '2024-01-01', null, 'False'), ('C', 'red', 'c1', '2024-02-01', '2024-02-01', null, 'True')""");
        if (throughInit) {
            assertThat(home.run("init", "--table", "snap", "--key", "id").exit())
                    .isZero();
            home.feed("snap", home.read("routes/snap.yaml") + "snapshot: true\n");
        } else {
            home.feed(
                    "snap",
                    "{key: id, snapshot: true, columns: {id: {}, tier: {}}, system: {valid_from: dbt_valid_from, valid_to: dbt_valid_to}}");
        }
        List<String> before = whole("snap");

        assertThat(home.load("snap", "2024-03-01.csv", "id,tier\nA,red\nB,blue\n")
                        .counts())
                .isEqualTo("read=2 new=1 type2=1");

        assertThat(
                        home.rows(
                                "select id, tier, dbt_updated_at::date, dbt_valid_from::date, dbt_valid_to::date, dbt_is_deleted from snap order by 1, 4"))
                .containsExactly(
                        "A|red|2024-01-01|2024-01-01|2024-02-01|False",
                        "A|red|2024-02-01|2024-02-01|2024-03-01|True",
                        "A|red|2024-03-01|2024-03-01|-|False",
                        "B|red|2024-01-01|2024-01-01|2024-03-01|False",
                        "B|blue|2024-03-01|2024-03-01|-|False",
                        "C|red|2024-02-01|2024-02-01|-|True");
        assertThat(home.run("check").exit()).isZero();
        undo("snap");
        assertThat(whole("snap")).isEqualTo(before);
    }

    @Test
    void aNewMemberOrFactWithoutAnOptionalColumnTakesItsDefault() {
        home.execute("""
                create table site (site_sk serial, id text, size text, country text not null default 'GB', valid_from timestamptz, valid_to timestamptz, is_current boolean);
                create table pay (n integer, currency text not null default 'GBP')""");
        home.feed("site", "{key: id, columns: {id: {}, size: {}, country: {optional: true}}}");
        home.feed("pay", "{kind: fact, key: n, columns: {n: {}, currency: {optional: true}}}");
        home.load("site", "2024-01-01.csv", "id,size,country\nA,1,FR\n");
        home.load("pay", "1.csv", "n,currency\n1,EUR\n");

        home.load("site", "2024-03-01.csv", "id,size\nA,2\nB,2\n");
        home.load("site", "2024-02-01.csv", "id,size\nB,1\n");
        home.load("pay", "2.csv", "n\n1\n2\n");

        assertThat(home.history("site", "id, size, country"))
                .containsExactly(
                        "A|1|FR|2024-01-01|2024-03-01|f",
                        "A|2|FR|2024-03-01|-|t",
                        "B|1|GB|2024-02-01|2024-03-01|f",
                        "B|2|GB|2024-03-01|-|t");
        assertThat(whole("pay")).containsExactly("1|EUR", "2|GBP");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            sku          | ABCDEFGH | ABC
            varchar(3)[] | {abcdef} | {abc}
            char(3)[]    | {abcdef} | {a}
            sku[]        | {ABCDEF} | {ABC}
            varbit(3)    | 10101    | 10
            bit(3)       | 10101    | 101
            "char"       | ab       | a
            """)
    void aValueThatIsTooLongIsNeverCut(String type, String tooLong, String fitting) {
        home.execute(
                "create domain short as varchar(5); create domain sku as short; create table part (id integer, code "
                        + type + ")");
        home.feed("part", "{key: id, columns: {id: {}, code: {scd: 1}}}");

        assertThat(home.tryLoad("part", "1.csv", "id,code\n1," + tooLong + "\n").statuses())
                .containsExactly("failed");
        home.load("part", "2.csv", "id,code\n1," + fitting + "\n");
        assertThat(home.tryLoad("part", "3.csv", "id,code\n1," + tooLong + "\n").statuses())
                .containsExactly("failed");
        assertThat(home.load("part", "4.csv", "id,code\n1," + fitting + "\n").counts())
                .isEqualTo("read=1 unchanged=1");
    }

    @Test
    void aColumnIsAddedBehindALongReaderWithoutBlockingOthers() throws Exception {
        home.feed("card", "{key: id, columns: {id: {}}}");
        home.load("card", "1.csv", "id\nA\n");
        home.feed("card", "{key: id, columns: {id: {}, tier: {}}}");
        CompletableFuture<TestHome.Result> load;
        try (Connection reader = home.database().connect()) {
            reader.setAutoCommit(false);
            TestDatabase.rows(reader, "select * from card");
            load = CompletableFuture.supplyAsync(() -> home.load("card", "2.csv", "id,tier\nA,red\n"));
            await().until(() -> !home.rows(
                            "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()")
                    .isEmpty());

            assertThat(home.rows("select id from card")).containsExactly("A");
            assertThat(load).isNotDone();
        }
        assertThat(load.get().counts()).isEqualTo("read=1 type1=1");
    }
}
