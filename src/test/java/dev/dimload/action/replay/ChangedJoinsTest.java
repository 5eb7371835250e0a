package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Repairs after a table has changed that the feed's transform reads. */
class ChangedJoinsTest extends WithHome {
    private static final String JOINED =
            "{kind: fact, key: n, columns: {n: {}, total: {}%s}, source: {transform: 'select n, currency, net::int * factor as total from incoming join rate using (currency)'}}";
    private static final String SHOP =
            "{key: n, columns: {n: {}, id: {scd: 1}, mail: {}}, source: {transform: 'select n, id, %s from incoming join region using (code)'}}";
    private static final String TOTALS = "select n, total from sale order by n";

    @BeforeEach
    void createRegions() {
        home.execute("create table region (id, code) as values (-1, '?'), (1, 'old'), (2, 'north')");
    }

    @Test
    void rowsThatAJoinNoLongerFindsGoOnlyByForceThoughOthersComeInTheirPlace() {
        joinedSales();
        home.execute("update rate set currency = 'USD' where currency = 'EUR'");

        assertThat(refused("replay", "sale")).contains("other rows of 2.csv (load 2)", "rate has changed", "--force");
        assertThat(home.rows(TOTALS)).containsExactly("1|20", "2|20", "3|20");

        assertThat(succeeds("replay", "sale", "--force")).contains("the transform read rate as of today");
        assertThat(home.rows(TOTALS)).containsExactly("1|20", "3|20", "4|20");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            replay sale;        false; 1|20 2|20 3|20
            replay sale;        true;  1|20 2|20 3|20
            undo sale --load 1; false; 2|20 3|20
            undo sale --load 1; true;  2|20 3|20
            """)
    void noRepairRepricesThePast(String command, boolean isOfAnEarlierRelease, String totals) {
        joinedSales();
        if (isOfAnEarlierRelease) {
            goBackToVersion11();
        }
        home.execute("update rate set factor = 9");

        assertThat(refused(command.split(" "))).contains("rate", ".csv (load ", "--force");

        home.execute("update rate set factor = 2");
        succeeds(command.split(" "));
        assertThat(home.rows(TOTALS)).containsExactly(totals.split(" "));
    }

    @Test
    void norDoesAReplayForANewColumn() {
        joinedSales();
        home.feed("sale", JOINED.formatted(", currency: {}"));
        home.execute("update rate set factor = 9");

        assertThat(refused("replay", "sale")).contains("rate has changed");

        home.execute("update rate set factor = 2; insert into rate values ('CHF', 3)");
        succeeds("replay", "sale");
        assertThat(home.rows("select n, total, currency from sale order by n"))
                .containsExactly("1|20|GBP", "2|20|EUR", "3|20|GBP");
    }

    @Test
    void loadsOfAnEarlierReleaseAreCheckedByAReplayUnderTheirOwnRules() {
        joinedSales();
        goBackToVersion11();
        home.feed("sale", JOINED.formatted(", currency: {}"));
        assertThat(refused("replay", "sale")).contains("cannot tell whether rate still gives what it did for 1.csv");

        home.feed("sale", JOINED.formatted(""));
        assertThat(succeeds("replay", "sale")).contains("no difference");

        home.feed("sale", JOINED.formatted(", currency: {}"));
        assertThat(succeeds("replay", "sale")).contains("3 changed");
    }

    @Test
    void norDoesAMendedTransform() {
        joinedSales();
        home.execute("update rate set factor = 9");
        home.feed("sale", JOINED.formatted("").replace("* factor", "+ factor"));

        assertThat(refused("replay", "sale")).contains("rate has changed");

        home.execute("update rate set factor = 2");
        succeeds("replay", "sale");
        assertThat(home.rows(TOTALS)).containsExactly("1|12", "2|12", "3|12");
    }

    @Test
    void aTransformWithAPartFromTheEnvironmentStaysOutOfTheLedgerAndSoCannotBeChecked() {
        home.execute("create table rate as select 'GBP' as currency, 2 as factor");
        String feed = JOINED.formatted("").replace("* factor", "* factor + {{env:MARGIN:4711}}");
        home.feed("sale", feed).load("sale", "1.csv", "n,net,currency\n1,10,GBP\n");
        assertThat(home.rows("select transform from dimload.input")).containsExactly("");
        assertThat(succeeds("replay", "sale")).contains("no difference");
        home.feed("sale", feed.replace("* factor", "+ factor"));

        assertThat(refused("replay", "sale")).contains("cannot tell whether rate still gives");
    }

    @Test
    void aValueThatOnlyAnUndoWouldShowIsGuardedToo() {
        joinedShops("c_2024-01-01.csv", "n,code,mail\n1,old,a@\n");
        home.execute("update region set id = 7 where id = 1");
        home.load("shop", "c_2024-02-01.csv", "n,code,mail\n1,old,a@\n2,north,b@\n");

        assertThat(refused("replay", "shop")).contains("other rows of c_2024-01-01.csv");

        succeeds("undo", "shop");
        assertThat(home.rows("select n, id from shop")).containsExactly("1|1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anErasureNeitherHidesAChangeNorPassesForOne(boolean changesFirst) {
        joinedShops("c_2024-01-01.csv", "n,code,mail\n1,old,a@\n2,new,b@\n");
        if (!changesFirst) {
            succeeds("erase", "shop", "1", "--columns", "mail");
            home.load("shop", "c_2024-02-01.csv", "n,code,mail\n1,north,c@\n");
            assertThat(succeeds("replay", "shop")).contains("no difference");
        }
        home.execute("insert into region values (3, 'new')");
        succeeds("erase", "shop", "1", "--columns", "mail");

        assertThat(refused("replay", "shop")).contains("region has changed");
    }

    @Test
    void aColumnThatTheFeedDoesNotReadMayChangeAndSoMayTheOrderOfRows() {
        home.feed(
                "sale",
                "{kind: fact, key: n, max_rejects: 1, columns: {n: {type: integer}, id: {}}, source: {transform: 'select * from incoming join region using (code) order by region.ctid'}}");
        home.load("sale", "1.csv", "n,code\n1,old\n");
        home.load("sale", "2.csv", "n,code\nbad,old\n2,north\n");
        home.execute("alter table region add note text; update region set note = 'moved' where id = 1");

        assertThat(succeeds("replay", "sale", "--dry-run")).contains("no difference");
        succeeds("undo", "sale", "--load", "1");

        assertThat(home.rows("select n, id from sale")).containsExactly("2|2");
    }

    @Test
    void anUndoThatReadsNoFileSaysNothingOfTheTransform() {
        joinedSales();

        assertThat(succeeds("undo", "sale", "--dry-run")).doesNotContain("as of today");
    }

    @ParameterizedTest
    @ValueSource(strings = {"volatile", "immutable"})
    void aTableThatOnlyAFunctionReadsIsGuardedUnderAnEditedTransformToo(String declared) {
        home.execute("create function id_of(text) returns int language sql " + declared
                + " as 'select id from region where code = $1'");
        String feed =
                "{kind: fact, key: n, columns: {n: {}, id: {}}, source: {transform: 'select n, id_of(code)%s as id from incoming'}}";
        home.feed("sale", feed.formatted("")).load("sale", "1.csv", "n,code\n1,old\n");
        home.feed("sale", feed.formatted(" + 0")).execute("update region set id = 7 where id = 1");

        assertThat(refused("replay", "sale")).contains("id_of() has changed");
    }

    @Test
    void aSettingThatChangesWhatTheOldTransformGivesIsNotBlamedOnATable() {
        joinedSales();
        home.feed("sale", JOINED.formatted("").replace("source: {", "source: {nulls: ['10'], "));

        assertThat(refused("replay", "sale"))
                .contains("cannot tell whether rate")
                .doesNotContain("Put that back");
    }

    @Test
    void afterAnErasureTheLedgerKeepsNoTransformThatMaySpellOutAValue() {
        joinedShops("c_2024-01-01.csv", "n,code,mail\n1,old,a@\n");
        home.feed("shop", SHOP.formatted("replace(mail, ''typo@'', ''a@'') as mail"));
        home.load("shop", "c_2024-02-01.csv", "n,code,mail\n1,old,typo@\n");

        succeeds("erase", "shop", "1", "--columns", "mail");
        home.load("shop", "c_2024-03-01.csv", "n,code,mail\n2,old,b@\n");

        assertThat(home.rows("select transform from dimload.input order by load_id"))
                .containsExactly("select n, id, mail from incoming join region using (code)", "", "");
    }

    private void joinedSales() {
        home.execute("create table rate as select currency, 2 as factor from unnest('{EUR,GBP}'::text[]) currency");
        home.feed("sale", JOINED.formatted(""));
        home.load("sale", "1.csv", "n,net,currency\n1,10,GBP\n");
        home.load("sale", "2.csv", "n,net,currency\n2,10,EUR\n3,10,GBP\n4,10,USD\n");
    }

    private void joinedShops(String name, String rows) {
        home.feed("shop", SHOP.formatted("mail"));
        home.load("shop", name, rows);
    }

    private void goBackToVersion11() {
        home.execute("""
                alter table dimload.input drop rejected, drop source_rules, drop transform, drop result_columns, drop result_digest, add left_out bigint;
                drop table dimload.lookup_answer, dimload.inference;
                delete from dimload.flyway_schema_history where version::int > 11""");
    }
}
