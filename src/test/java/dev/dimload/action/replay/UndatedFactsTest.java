package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fact with no time has the version that was the newest when it was loaded, whatever becomes of the history. */
class UndatedFactsTest extends WithHome {
    private static final String SHOP = "{key: code, columns: {code: {}, area: {scd: %s}, size: {scd: %s}}}";

    private static final String SALE =
            "{kind: fact, %s, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: [code]}}}";

    @BeforeEach
    void writeFeeds() {
        home.feed("shop", SHOP.formatted(2, 2)).feed("sale", SALE.formatted("key: n, keep: {undo: 0d}"));
    }

    @Test
    void itGoesBackToTheVersionBeforeAnUndoneOne() {
        story("Coast,1", "Bad,1", "Lakes,1");

        succeeds("undo", "shop", "--load", "4");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Coast", "3|Lakes");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void itStaysWithItsValuesWhenVersionsAreJoined() {
        story("Coast,1", "Coast,2", "Lakes,2");
        home.feed("shop", SHOP.formatted(2, 1));

        succeeds("replay", "shop");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Coast", "3|Lakes");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void itStaysWithItsValuesWhenAReplayLeavesItsVersionEmpty() {
        home.load("shop", "s_2024-02-01.csv", "code,area,size\nA,Hills,1\n");
        home.load("sale", "1.csv", "n,code\n1,A\n");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,2\n");
        home.load("shop", "t_2024-02-01.csv", "code,area,size\nA,Hills,2\n");
        home.load("shop", "s_2024-03-01.csv", "code,area,size\nA,Lakes,3\n");
        home.feed("shop", SHOP.formatted(1, 2));

        succeeds("replay", "shop");

        assertThat(home.rows("select size from shop where valid_from = valid_to"))
                .containsExactly("1");
        assertThat(home.rows("select size from sale join shop using (shop_sk)")).containsExactly("2");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void itTakesItsPartOfAVersionThatIsSplit() {
        home.feed("shop", SHOP.formatted(1, 1));
        story("Coast,1", "Hills,1", "Lakes,1");
        home.feed("shop", SHOP.formatted(2, 1));

        assertThat(succeeds("replay", "shop")).contains("2 facts re-pointed");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills", "3|Lakes");
        assertThat(succeeds("replay", "shop")).contains("no difference");
        succeeds("undo", "sale");
        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: n", "replace: n"})
    void oneThatCameAgainGoesByTheLastLoadThatBroughtIt(String mode) {
        splitUnder(mode, "n,code\n1,A\n2,A\n", "n,code\n1,A\n3,A\n");

        succeeds("replay", "shop");

        assertThat(areas()).containsExactly("1|Hills", "2|Coast", "3|Hills");
        assertThat(succeeds("replay", "sale", "--dry-run")).contains("no difference");
        succeeds("undo", "sale");
        assertThat(areas()).containsExactly("1|Coast", "2|Coast");
    }

    @ParameterizedTest
    @ValueSource(strings = {"undo sale", "undo sale --force"})
    void ofThoseThatAreAlikeEachGoesByItsOwnLoad(String undo) {
        splitUnder("append: true", "n,code\n1,A\n1,A\n", "n,code\n1,A\n");
        home.execute("alter table sale add id serial");
        String facts = "select id, area from sale join shop using (shop_sk) order by id";

        succeeds("replay", "shop");
        assertThat(home.rows(facts)).containsExactly("1|Coast", "2|Coast", "3|Hills");

        succeeds(undo.split(" "));
        assertThat(home.rows(facts)).containsExactly("1|Coast", "2|Coast");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: n", "replace: n"})
    void itNeedsNeitherItsFileNorItsFeedFileAndPruningLeavesEnough(String mode) throws IOException {
        splitUnder(mode + ", keep: {undo: 0d, files: 0d}", "n,code\n1,A\n2,A\n", "n,code\n1,A\n3,A\n");
        succeeds("prune");
        Files.delete(home.path().resolve("routes/sale.yaml"));

        succeeds("replay", "shop");

        assertThat(areas()).containsExactly("1|Hills", "2|Coast", "3|Hills");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"append: true, keep: {undo: 0d}; select 1", "append: true; update sale set n = n || n"})
    void whereItsLoadIsNotKnownOnlyForceLeavesItBehind(String mode, String edit) {
        splitUnder(mode, "n,code\n1,A\n", "n,code\n2,A\n");
        succeeds("prune");
        home.execute(edit);

        assertThat(refused("replay", "shop")).contains("which version to give 2 facts of sale", "keep.undo", "--force");
        assertThat(home.rows("select area from shop")).containsExactly("Hills");

        succeeds("replay", "shop", "--force");
        assertThat(home.rows("select area from sale join shop using (shop_sk)")).containsExactly("Coast", "Coast");
    }

    @Test
    void anEditedOneIsMissedInATableOfTheUsersWhileAnotherProgramsStays() {
        home.execute("create table sale (n text, shop_sk int)");
        splitUnder("append: true", "n,code\n1,A\n", "n,code\n2,A\n");
        home.execute("insert into sale values ('0', 1)");

        home.execute("update sale set n = '20' where n = '2'");
        assertThat(refused("replay", "shop")).contains("someone edited");

        home.execute("update sale set n = '2' where n = '20'");
        succeeds("replay", "shop");
        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", id serial primary key"})
    void twinsWithTwoLookupsGetBothVersionsOfOneLoadAndStayThemselvesThroughAnUndo(String serial) {
        home.execute("create table sale (n text, shop_sk int, to_sk int" + serial + ")");
        home.feed("shop", SHOP.formatted(1, 1));
        home.feed(
                "sale",
                "{kind: fact, append: true, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code}, to_sk: {dimension: shop, from: code}}}");
        for (int n = 1; n <= 3; n++) {
            home.load("shop", "s_2024-0" + n + "-01.csv", "code,area,size\nA,v" + n + ",1\n");
            home.load("sale", n + ".csv", "n,code,other\n1,A," + n + "\n");
        }
        home.feed("shop", SHOP.formatted(2, 1));
        String facts =
                "select a.area, b.area from sale s join shop a using (shop_sk) join shop b on b.shop_sk = to_sk order by 1";

        succeeds("replay", "shop");
        assertThat(home.rows(facts)).containsExactly("v1|v1", "v2|v2", "v3|v3");
        List<String> before = home.rows("table sale order by shop_sk");

        succeeds("undo", "sale", "--load", "4");
        assertThat(home.rows("table sale order by shop_sk")).containsExactly(before.get(0), before.get(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"undo sale", "undo sale --force"})
    void oneFromBeforeDimloadGoesBackOnceNoLoadHasBroughtIt(String undo) {
        home.feed("shop", SHOP.formatted(1, 1)).load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        home.execute("create table sale (n text primary key, shop_sk int); insert into sale values ('1', 1)");
        home.load("shop", "s_2024-02-01.csv", "code,area,size\nA,Hills,1\n");
        home.load("sale", "1.csv", "n,code\n1,A\n");
        home.feed("shop", SHOP.formatted(2, 1));

        succeeds("replay", "shop");
        assertThat(areas()).containsExactly("1|Hills");

        succeeds(undo.split(" "));
        assertThat(areas()).containsExactly("1|Coast");
    }

    @Test
    void aTimeStampTellsTwinsApartOnceOneHasMoved() {
        home.execute("create table sale (n text, shop_sk int, stamp timestamptz default now())");
        home.feed("sale", SALE.formatted("append: true"));
        for (int n = 1; n <= 2; n++) {
            home.load("shop", "s_2024-0" + n + "-01.csv", "code,area,size\nA,v" + n + ",1\n");
            home.load("sale", n + ".csv", "n,code,other\n1,A," + n + "\n");
        }
        List<String> first = home.rows("select min(stamp) from sale");
        succeeds("undo", "shop", "--load", "1");

        succeeds("undo", "sale");

        assertThat(home.rows("select stamp from sale")).isEqualTo(first);
    }

    @Test
    void anotherMembersFactIsNoTwinThoughTheLookupCameLater() {
        home.feed("shop", SHOP.formatted(1, 1)).feed("sale", "{kind: fact, append: true, columns: {n: {}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\nB,Lakes,1\n");
        home.load("sale", "0.csv", "n,code\n0,B\n");
        home.feed("sale", SALE.formatted("append: true")).load("sale", "1.csv", "n,code\n1,A\n");
        home.load("shop", "s_2024-02-01.csv", "code,area,size\nA,Hills,1\n");
        home.load("sale", "2.csv", "n,code\n1,B\n");
        home.feed("shop", SHOP.formatted(2, 1));

        succeeds("replay", "shop");

        assertThat(areas()).containsExactlyInAnyOrder("0|-", "1|Coast", "1|Lakes");
    }

    @Test
    void itReturnsToTheVersionThatAnUndoneCorrectionHadTakenAway() {
        story("Coast,1", "Hills,1");
        home.load("shop", "t_2024-02-01.csv", "code,area,size\nA,Coast,1\n");
        home.load("sale", "3.csv", "n,code\n3,A\n");

        succeeds("undo", "shop");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills", "3|Hills");
    }

    @Test
    void itLeavesAVersionThatWouldOnlyHaveComeAfterIt() {
        story("Coast,1", "Hills,1");
        home.load("shop", "t_2024-02-01.csv", "code,area,size\nA,Hills,1\nB,Lakes,1\n");

        succeeds("undo", "shop", "--load", "4");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Coast");
    }

    @Test
    void aRepairLeavesItOnAVersionThatSomeoneGaveIt() {
        story("Coast,1", "Hills,1", "Hills,2", "Lakes,2");
        home.execute("update sale set shop_sk = 1 where n = '2'");
        home.feed("shop", SHOP.formatted(2, 1));

        succeeds("replay", "shop");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Coast", "3|Hills", "4|Lakes");
    }

    @Test
    void oneThatACorrectionMovedIsNotTakenForAHandEdit() {
        story("Coast,1", "Bad,1");
        home.load("shop", "t_2024-02-01.csv", "code,area,size\nA,Coast,1\n");
        home.load("shop", "s_2024-03-01.csv", "code,area,size\nA,Lakes,1\n");
        assertThat(succeeds("replay", "sale")).contains("no difference");

        succeeds("undo", "sale", "--load", "3");

        assertThat(areas()).containsExactly("0|Coast", "2|Coast");
    }

    @Test
    void aDroppedTableComesBackWithThoseVersionsThoughItsUndoRecordsWerePruned() {
        story("Coast,1", "Hills,1", "Lakes,1");
        succeeds("prune");
        assertThat(refused("replay", "sale")).contains("keep.undo");
        home.execute("drop table sale");

        succeeds("replay", "sale");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills", "3|Lakes");
        assertThat(succeeds("prune")).contains("the undo records of 4 loads");
    }

    @Test
    void ofTwoLostTablesTheDimensionMustComeBackFirst() {
        story("Coast,1", "Hills,1", "Lakes,1");
        home.execute("drop table sale, shop");

        assertThat(refused("replay", "sale")).contains("first, with dimload replay shop");
        succeeds("replay", "shop");
        succeeds("replay", "sale");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills", "3|Lakes");
    }

    /** A file of facts after each of two rows of a shop, whose area then becomes Type 2. */
    private void splitUnder(String mode, String first, String second) {
        home.feed("shop", SHOP.formatted(1, 1)).feed("sale", SALE.formatted(mode));
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,1\n");
        home.load("sale", "1.csv", first);
        home.load("shop", "s_2024-02-01.csv", "code,area,size\nA,Hills,1\n");
        home.load("sale", "2.csv", second);
        home.feed("shop", SHOP.formatted(2, 1));
    }

    /** A fact before the shop is known, and one after each of its rows. */
    private void story(String... rows) {
        home.load("sale", "0.csv", "n,code\n0,A\n");
        for (int n = 1; n <= rows.length; n++) {
            home.load("shop", "s_2024-0" + n + "-01.csv", "code,area,size\nA," + rows[n - 1] + "\n");
            home.load("sale", n + ".csv", "n,code\n" + n + ",A\n");
        }
    }

    private List<String> areas() {
        return home.rows("select n, area from sale left join shop using (shop_sk) order by n");
    }
}
