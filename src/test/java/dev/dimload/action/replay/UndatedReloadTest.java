package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A repair of facts with no time gives each the version that was the newest at its load, and not today's. */
class UndatedReloadTest extends WithHome {
    private static final String LOOKUP = "lookups: {shop_sk: {dimension: shop, from: code}}";
    private static final String SALE = "{kind: fact, key: n, columns: {n: {}, day: {type: date}}, %s}";

    private int shopLoads;

    @BeforeEach
    void writeFeeds() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {scd: 2}}}").feed("sale", SALE.formatted(LOOKUP));
    }

    @Test
    void oneThatWasSentAgainStaysWhenAnotherLoadIsUndone() {
        shopMovesTo("Coast");
        sell("1.csv", "1,,A");
        sell("2.csv", "2,,A");
        sell("3.csv", "1,,A\n3,,");
        shopMovesTo("Hills");

        succeeds("undo", "sale", "--load", "3");

        assertThat(areas()).containsExactly("1|Coast", "3|-");
    }

    @Test
    void theRowOfALateFileComesInWithTheVersionOfItsLoad() {
        shopMovesTo("Coast");
        sell("f_2024-01-11.csv", "1,2024-01-11,A");
        sell("f_2024-01-10.csv", "1,2024-01-10,A");
        shopMovesTo("Hills");

        succeeds("undo", "sale", "--load", "2");

        assertThat(areas()).containsExactly("1|Coast");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max_rejects: 0",
                "time: day, " + LOOKUP,
                "source: {transform: 'select n, day, lower(code) as code from incoming'}, " + LOOKUP
            })
    void mendedRulesGiveEachTheVersionOfItsLoad(String wrongRules) {
        home.feed("sale", SALE.formatted(wrongRules));
        sellBeforeAndAfterAMove();
        home.feed("sale", SALE.formatted(LOOKUP));

        succeeds("replay", "sale");

        assertThat(areas()).containsExactly("1|Coast", "2|Hills");
        succeeds("replay", "shop");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void anotherDimensionsKeysAreNotTakenForThoseOfTodays() {
        home.feed("stall", "{key: code, columns: {code: {}, area: {scd: 2}}}");
        home.load("stall", "s_2024-01-01.csv", "code,area\nB,Lakes\nA,Lakes\n");
        home.feed("sale", SALE.formatted(LOOKUP.replace("dimension: shop", "dimension: stall")));
        sellBeforeAndAfterAMove();
        home.feed("sale", SALE.formatted(LOOKUP)).execute("truncate sale");

        succeeds("replay", "sale");

        assertThat(areas()).containsExactly("1|Coast", "2|Hills");
    }

    @Test
    void lostLoadsComeBackWithTheirVersions() {
        sellBeforeAndAfterAMove();
        home.execute("truncate sale");
        sell("3.csv", "3,,A");

        succeeds("replay", "sale", "--from", "2");

        assertThat(areas()).containsExactly("1|Coast", "2|Hills", "3|Hills");
    }

    @Test
    void oneWhoseMemberCameLaterTakesItsFirstVersionAsAPlaceholdersDoes() {
        home.feed("sale", SALE.formatted(LOOKUP.replace("from: code", "from: code, missing: unknown")));
        sell("1.csv", "1,,A");
        shopMovesTo("Coast");
        shopMovesTo("Hills");

        succeeds("replay", "sale");

        assertThat(areas()).containsExactly("1|Coast");
    }

    @Test
    void oneFromBeforeDimloadThatALoadConfirmedIsNoHandEdit() {
        shopMovesTo("Coast");
        home.execute(
                "create table sale (n text primary key, day date, shop_sk int); insert into sale values ('1', null, 1)");
        sell("1.csv", "1,,A");
        shopMovesTo("Hills");

        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            select 1;                                               replay sale
            delete from dimload.fact_block where kind = 'CONFIRMED'; replay sale
            truncate sale;                                          replay sale
            drop table sale;                                        replay sale
            select 1;                                               undo sale --load 2
            """)
    void versionsThatAnotherProgramAddedLaterAreNotTaken(String before, String repair) {
        sellWhileAnotherProgramLoadsTheShops();
        home.execute(before);

        succeeds(repair.split(" "));

        assertThat(areas()).containsExactly("1|Coast", "2|Coast", "4|Hills");
    }

    @ParameterizedTest
    @ValueSource(strings = {"undo shop", "replay shop"})
    void norAreTheyOnceDimloadHasTakenTheDimensionOverAndRepairedIt(String repair) {
        sellWhileAnotherProgramLoadsTheShops();
        home.load("shop", "s_2024-03-01.csv", "code,area\nZ,Lakes\n");
        succeeds(repair.split(" "));

        assertThat(succeeds("replay", "sale")).contains("no difference");
        succeeds("undo", "sale");
        succeeds("undo", "sale");

        assertThat(areas()).containsExactly("1|Coast", "2|Coast");
    }

    @Test
    void norByOneThatAnEarlierReleaseConfirmedWithoutARecord() {
        sellWhileAnotherProgramLoadsTheShops();
        home.execute("delete from dimload.fact_block where kind = 'CONFIRMED'");
        home.load("shop", "s_2024-03-01.csv", "code,area\nZ,Lakes\n");

        assertThat(succeeds("replay", "sale")).contains("no difference");

        assertThat(areas()).containsExactly("1|Coast", "2|Coast", "4|Hills");
    }

    @Test
    void norByOneThatWasAddedBeforeTheUndoneLoad() {
        sellWhileAnotherProgramLoadsTheShops("1,,A\n2,,A", "3,,");
        home.execute("delete from dimload.fact_block where kind = 'CONFIRMED'");

        succeeds("undo", "sale", "--load", "2");

        assertThat(areas()).containsExactly("1|Coast", "2|Coast", "4|Hills");
    }

    @ParameterizedTest
    @CsvSource({"key: n, undo sale", "key: n, undo sale --force", "replace: all, undo sale"})
    void anOverwrittenOneComesBackWhereACorrectionWouldHavePutIt(String mode, String undo) {
        home.feed("sale", SALE.formatted(LOOKUP).replace("key: n", mode));
        correctTheShopAfter("1,,A", "1,,B");

        succeeds(undo.split(" "));

        assertThat(areas()).containsExactly("1|Coast");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @ParameterizedTest
    @CsvSource({
        "select 1, replay sale, 1|Coast 2|Coast",
        "drop table sale, replay sale, 1|Coast 2|Coast",
        "select 1, undo sale, 1|Coast",
        "select 1, undo sale --load 3, 2|Coast"
    })
    void pruningTheCorrectionCostsTheFactsNoRepair(String before, String repair, String expected) {
        home.feed("shop", "{key: code, keep: {undo: 0d}, columns: {code: {}, area: {scd: 2}}}");
        correctTheShopAfter("1,,A", "2,,A");
        succeeds("prune");
        home.execute(before);

        succeeds(repair.split(" "));

        assertThat(areas()).containsExactly(expected.split(" "));
    }

    /** The sales are loaded under a version that a correction then takes away, before the shop moves. */
    private void correctTheShopAfter(String firstSale, String secondSale) {
        shopMovesTo("Coast");
        shopMovesTo("Typo");
        sell("1.csv", firstSale);
        sell("2.csv", secondSale);
        home.load("shop", "mended_2024-02-01.csv", "code,area\nA,Coast\n");
        shopMovesTo("Hills");
    }

    private void sellWhileAnotherProgramLoadsTheShops() {
        sellWhileAnotherProgramLoadsTheShops("1,,A", "1,,A\n2,,A");
    }

    private void sellWhileAnotherProgramLoadsTheShops(String first, String second) {
        home.execute("""
                create table shop (shop_sk serial primary key, code text, area text, valid_from date, valid_to date, is_current boolean);
                insert into shop values (default, 'A', 'Coast', '2024-01-01', null, true)""");
        sell("1.csv", first);
        sell("2.csv", second);
        sell("3.csv", "2,,A\n1,,A");
        home.execute("""
                update shop set (valid_to, is_current) = ('2024-02-01', false);
                insert into shop values (default, 'A', 'Hills', '2024-02-01', null, true)""");
        sell("4.csv", "4,,A");
    }

    private void sellBeforeAndAfterAMove() {
        shopMovesTo("Coast");
        sell("1.csv", "1,2020-01-01,A");
        shopMovesTo("Hills");
        sell("2.csv", "2,2020-01-01,A");
    }

    private void shopMovesTo(String area) {
        home.load("shop", "s_2024-0" + ++shopLoads + "-01.csv", "code,area\nA," + area + "\n");
    }

    private void sell(String name, String rows) {
        home.load("sale", name, "n,day,code\n" + rows + "\n");
    }

    private List<String> areas() {
        return home.rows("select n, area from sale left join shop using (shop_sk) order by n");
    }
}
