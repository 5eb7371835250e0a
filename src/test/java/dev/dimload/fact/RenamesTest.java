package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RenamesTest extends WithStar {
    private static final String KEEPS_SURROGATE = "system: {surrogate: shop_sk}\n";

    /** A restore gives every table a new OID, which is simulated by making the stored ones meaningless. */
    private void restoreIf(boolean restored) {
        if (restored) {
            home.execute("update dimload.known_table set ledger_oid = 1, table_oid = 'dimload.state'::regclass");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRenamedFeedAndTableCarryOn(boolean restored) {
        home.load("shop", "2024-04-01.csv", SHOPS);
        restoreIf(restored);
        home.execute("alter table shop rename to store");
        removeFeed("shop");
        home.feed("store", SHOP + KEEPS_SURROGATE).feed("sale", SALE.replace("dimension: shop", "dimension: store"));

        assertThat(home.run("check").exit()).isZero();
        assertThat(home.tryLoad("store", "2024-04-01.csv", SHOPS).statuses()).containsExactly("skipped");
        home.load("store", "2024-02-01.csv", A_MOVES);
        assertThat(home.rows("select area from store where code = 'A' order by valid_from"))
                .containsExactly("Coast", "Lakes", "Coast");
        assertThat(areas("sale", "store")).containsExactly("Coast", "Lakes", "Hills");
        undo("store");
        assertThat(areas("sale", "store")).containsExactly("Coast", "Coast", "Hills");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMovedAndRenamedFactFeedIsStillRepointedAndUndone(boolean restored) {
        restoreIf(restored);
        home.execute("create schema dw; alter table sale set schema dw; alter table dw.sale rename day to sold");
        removeFeed("sale");
        home.feed(
                "receipt",
                "table: dw.sale\n" + SALE.replace("time: day", "time: sold").replace("day: {", "sold: {from: day, "));

        home.load("shop", "2024-02-01.csv", A_MOVES);
        assertThat(areas("dw.sale", "shop")).containsExactly("Coast", "Lakes", "Hills");
        assertThat(home.tryLoad("receipt", "1.csv", SALES).statuses()).containsExactly("skipped");
        undo("receipt");
        assertThat(whole("dw.sale")).isEmpty();
    }

    @Test
    void factsWhoseFeedFileIsGoneAreFollowedThroughRenames() {
        removeFeed("sale");
        home.execute("alter table sale rename to archive; alter table archive rename shop_sk to sk");

        home.load("shop", "2024-02-01.csv", A_MOVES);

        assertThat(home.rows("select area from archive join shop on sk = shop_sk order by n"))
                .containsExactly("Coast", "Lakes", "Hills");
    }

    @Test
    void aLoadWaitsUntilTheFeedFileFollowsARename() {
        home.execute("alter table sale rename to receipt; alter table shop rename area to region");

        assertWrongSetup(
                home.tryLoad("sale", "2.csv", SALES), "public.sale is now public.receipt", "table: public.receipt");
        assertWrongSetup(
                home.tryLoad("shop", "2024-02-01.csv", A_MOVES),
                "area of public.shop is now region",
                "region: {from: area}");
    }

    @Test
    void aColumnRenamedOnlyInTheFeedFileWaitsForTheTable() {
        home.feed("shop", SHOP.replace("area: {}", "region: {from: area}"));

        assertWrongSetup(home.tryLoad("shop", "2024-02-01.csv", A_MOVES), "rename \"area\" to \"region\"");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void renamedColumnsKeepTheirHistory(boolean restored) {
        String feed = "key: id\ncolumns: {id: {}, title: {}, team: {scd: 3, previous: was}}";
        home.feed("staff", feed);
        home.load("staff", "2024-01-01.csv", "id,title,team\nA,Clerk,red\n");
        home.load("staff", "2024-03-01.csv", "id,title,team\nA,Chief,blue\nB,Cook,red\n");
        restoreIf(restored);
        home.execute(
                "alter table staff rename title to job; alter table staff rename id to nr; alter table staff rename was to last");
        home.feed("staff", "key: nr\ncolumns: {nr: {from: id}, job: {from: title}, team: {scd: 3, previous: last}}");

        assertThat(home.load("staff", "2024-02-01.csv", "id,title,team\nA,Manager,green\n")
                        .err())
                .doesNotContain("sealed");
        assertThat(home.history("staff", "nr, job, team, last"))
                .containsExactly(
                        "A|Clerk|blue|green|2024-01-01|2024-02-01|f",
                        "A|Manager|blue|green|2024-02-01|2024-03-01|f",
                        "A|Chief|blue|green|2024-03-01|-|t",
                        "B|Cook|red|-|2024-03-01|-|t");
        undo("staff");
        undo("staff");
        assertThat(home.history("staff", "nr, job, team, last")).containsExactly("A|Clerk|red|-|2024-01-01|-|t");
    }

    @Test
    void aNewFeedMayTakeTheOldNameWithoutMeetingItsJournal() {
        home.load("shop", "2024-03-01.csv", A_MOVES);
        home.feed("store", SHOP + KEEPS_SURROGATE + "table: shop").feed("shop", SHOP + "table: outlet");
        home.feed("sale", SALE.replace("dimension: shop", "dimension: store"));
        home.load("store", "2024-05-01.csv", "code,area\nA,Fens\n");

        home.load("shop", "2024-04-01.csv", "code,area\nA,Town\n");
        home.load("store", "2024-06-01.csv", "code,area\nA,Moors\n");
        home.load("shop", "2024-02-01.csv", "code,area\nA,Port\n");

        assertThat(home.rows("select area from outlet order by valid_from")).containsExactly("Port", "Town");
    }

    @Test
    void aFeedThatComesBackToItsTableFindsItsHistory() {
        home.feed("sale", SALE + "table: typo");
        home.load("sale", "2.csv", "n,day,shop\n9,2024-01-10,A\n");
        home.feed("sale", SALE);

        assertThat(home.tryLoad("sale", "1.csv", SALES).statuses()).containsExactly("skipped");
        assertThat(succeeds("undo", "sale", "--dry-run")).contains("would undo sale, load 2");
        undo("sale");
        assertThat(whole("sale")).isEmpty();
        assertThat(refused("undo", "sale", "--dry-run")).contains("sale has no load to undo");
    }
}
