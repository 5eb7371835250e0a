package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A fact with no time has the version that was the newest when it was loaded, whatever becomes of the history. */
class UndatedFactsTest extends WithHome {
    private static final String SHOP = "{key: code, columns: {code: {}, area: {scd: %s}, size: {scd: %s}}}";
    private static final String ADVICE = "run dimload replay sale";

    @BeforeEach
    void writeFeeds() {
        home.feed("shop", SHOP.formatted(2, 2))
                .feed(
                        "sale",
                        "{kind: fact, key: n, keep: {undo: 0d}, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: [code]}}}");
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
    void itsOwnReplayGivesItItsPartOfAVersionThatWasSplit() {
        home.feed("shop", SHOP.formatted(1, 1));
        story("Coast,1", "Hills,1", "Lakes,1");
        home.feed("shop", SHOP.formatted(2, 1));

        assertThat(succeeds("replay", "shop")).contains(ADVICE);
        assertThat(succeeds("status")).contains(ADVICE);
        succeeds("replay", "sale");

        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills", "3|Lakes");
        assertThat(succeeds("replay", "shop")).doesNotContain(ADVICE);
        assertThat(succeeds("replay", "sale")).contains("no difference");
        succeeds("undo", "sale");
        assertThat(areas()).containsExactly("0|Coast", "1|Coast", "2|Hills");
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
