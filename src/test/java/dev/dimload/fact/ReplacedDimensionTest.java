package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplacedDimensionTest extends WithStar {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "drop table shop",
                "truncate shop restart identity",
                "delete from shop",
                "update shop set code = 'Z' || code",
                "update shop set shop_sk = shop_sk + 10",
                "update shop set shop_sk = shop_sk + 10; update shop set shop_sk = 13 - shop_sk",
                "truncate shop; insert into shop values (1, 'A', 'Coast', now(), null, true, false), (2, 'C', 'Moors', now(), null, true, false)",
                "delete from shop where code = 'B'; alter table shop alter shop_sk restart with 2",
                "alter table shop rename to old; create table shop (like old including all); insert into shop values (1, 'B', 'Hills', now(), null, true, false)"
            })
    void loadsOfItAndOfItsFactsWaitAndCheckSaysWhy(String change) {
        home.execute(change);
        List<String> facts = whole("sale");

        assertWrongSetup(
                home.tryLoad("shop", "2024-02-01.csv", "code,area\nC,Moors\n", "--force"),
                "sale",
                "restore",
                "empty those facts");
        assertWrongSetup(home.tryLoad("sale", "2.csv", "n,day,shop\n4,2024-01-10,C\n"), "sale", "shop_sk");
        TestHome.Result check = home.run("check", "shop");
        assertThat(check.exit()).isEqualTo(1);
        assertThat(check.out()).contains("bad data", "the facts of sale");
        assertThat(whole("sale")).isEqualTo(facts);
    }

    @Test
    void aRestoredTableCarriesOnWithItsHistory() {
        home.execute("create table copy as table shop; truncate shop");
        assertWrongSetup(home.tryLoad("shop", "2024-02-01.csv", A_MOVES), "was emptied");
        home.execute("insert into shop table copy");

        home.load("shop", "2024-02-01.csv", A_MOVES);
        assertThat(areas("sale", "shop")).containsExactly("Coast", "Lakes", "Hills");
        undo("shop");
        undo("shop");
    }

    @Test
    void onceTheFactsAreEmptiedItStartsAfresh() {
        home.execute("drop table shop; truncate sale");

        home.load("sale", "1.csv", SALES);
        home.load("shop", "2024-01-01.csv", "code,area\nB,Hills\nA,Coast\n");

        assertThat(areas("sale", "shop")).containsExactly("Coast", "Coast", "Hills");
        assertThat(home.run("check").exit()).isZero();
    }

    @Test
    void aDimensionOfOnlyPlaceholdersIsKnownToo() {
        home.execute("drop table shop; truncate sale");
        home.load("sale", "1.csv", SALES);
        home.execute("drop table shop");

        assertWrongSetup(home.tryLoad("shop", "2024-01-01.csv", SHOPS), "the facts of sale");
    }

    @Test
    void oneMendedKeyOrOneDeletedMemberIsNoOtherTable() {
        home.load("shop", "2024-01-02.csv", "code,area\nC,Moors\nD,Fens\n");
        home.execute("update shop set code = 'B2' where code = 'B'; delete from shop where code = 'D'");

        home.load("shop", "2024-02-01.csv", A_MOVES);

        assertThat(areas("sale", "shop")).containsExactly("Coast", "Lakes", "Hills");
    }

    @Test
    void checkFindsFactsThatPointAtNoRow() {
        home.execute("delete from shop where code = 'A'");

        TestHome.Result check = home.run("check");

        assertThat(check.exit()).isEqualTo(1);
        assertThat(check.out()).contains("shop_sk: 2 facts of public.sale point at no row, such as 1");
    }

    @Test
    void aLookupCannotTurnToAnotherDimensionUnderStoredFacts() {
        home.feed("store", SHOP).feed("sale", SALE.replace("dimension: shop", "dimension: store"));

        assertWrongSetup(home.tryLoad("sale", "2.csv", "n,day,shop\n4,2024-01-10,C\n"), "another table than store");
        assertWrongSetup(home.tryLoad("store", "2024-01-01.csv", SHOPS), "another table than store");
    }

    @Test
    void aPublishedDatabaseTakesUpdatesAndUndo() {
        home.execute("create publication everything for all tables");

        home.load("shop", "2024-02-01.csv", A_MOVES);
        home.load("sale", "2.csv", "n,day,shop\n3,2024-01-11,A\n");
        assertThat(areas("sale", "shop")).containsExactly("Coast", "Lakes", "Coast");
        undo("shop");
        undo("sale");
        assertThat(areas("sale", "shop")).containsExactly("Coast", "Coast", "Hills");
    }
}
