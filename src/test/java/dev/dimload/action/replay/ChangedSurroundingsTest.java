package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Repairs after something else has changed since the loads: the feed file, or how it dates files. */
class ChangedSurroundingsTest extends WithHome {
    private static final String SHOP = "{key: code, %s columns: {code: {}, area: {}}}";

    @Test
    void anUndoUnderAnotherTransformDoesAllLoadsAgain() {
        home.feed("shop", SHOP.formatted(""));
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nB,Bad\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nA,Coast\n");
        home.feed("shop", SHOP.formatted("source: {transform: 'select code, upper(area) as area from incoming'},"));

        assertThat(succeeds("undo", "shop", "--load", "2", "--force", "--dry-run"))
                .contains("only the later loads follow");
        assertThat(succeeds("undo", "shop", "--load", "2")).contains("so all loads were done again");

        assertThat(home.history("shop", "code, area")).containsExactly("A|COAST|2024-01-01|-|t");
    }

    @Test
    void withoutTheEarlierFilesItDoesTheLaterLoadsAndSaysSo() throws IOException {
        home.feed("shop", SHOP.formatted(""));
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nB,Bad\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nC,Hills\n");
        home.feed("shop", SHOP.formatted("source: {transform: 'select code, upper(area) as area from incoming'},"));
        Files.delete(home.path().resolve("inbox/shop/done/1_s_2024-01-01.csv"));

        assertThat(succeeds("undo", "shop", "--load", "2")).contains("only the later loads follow", "s_2024-01-01.csv");

        assertThat(home.history("shop", "code, area"))
                .containsExactly("A|Coast|2024-01-01|-|t", "C|HILLS|2024-03-01|-|t");
    }

    @Test
    void filesKeepTheirTimesUntilTheyAreDatedAnew() {
        home.feed("shop", SHOP.formatted("effective: {pattern: MM-dd-yyyy},"));
        home.load("shop", "s_01-02-2024.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_01-03-2024.csv", "code,area\nA,Hills\n");
        home.feed("shop", SHOP.formatted("effective: {pattern: dd-MM-yyyy},"));

        assertThat(succeeds("replay", "shop")).contains("no difference", "date 2 files otherwise", "--redate");
        succeeds("replay", "shop", "--redate");

        assertThat(home.history("shop", "area"))
                .containsExactly("Coast|2024-02-01|2024-03-01|f", "Hills|2024-03-01|-|t");
        assertThat(succeeds("replay", "shop")).contains("no difference").doesNotContain("--redate");
    }

    @Test
    void soDoFilesThatWereDatedByTheirArrival() {
        home.feed("shop", SHOP.formatted("effective: arrival,"));
        home.load("shop", "s_2024-02-01.csv", "code,area\nA,Hills\n");
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.feed("shop", SHOP.formatted("effective: filename,"));

        succeeds("replay", "shop", "--redate");
        home.load("shop", "s_2024-03-01.csv", "code,area\nA,Lakes\n");

        assertThat(home.history("shop", "area"))
                .containsExactly(
                        "Coast|2024-01-01|2024-02-01|f", "Hills|2024-02-01|2024-03-01|f", "Lakes|2024-03-01|-|t");
    }

    @Test
    void appendedFactsThatGetAKeyFollowTheDatesInTheirNames() {
        String order = "{kind: fact, %s, columns: {n: {}, state: {}}}";
        home.feed("orders", order.formatted("append: true"));
        home.load("orders", "o_2024-03-02.csv", "n,state\n1,shipped\n");
        home.load("orders", "o_2024-03-01.csv", "n,state\n1,open\n");
        home.feed("orders", order.formatted("key: n"));

        assertThat(succeeds("replay", "orders")).doesNotContain("--redate");

        assertThat(whole("orders")).containsExactly("1|shipped");
    }

    @Test
    void appendedFactsAreNeverRefusedOrRedatedForTheirNames() {
        String order = "{kind: fact, append: true, %s columns: {n: {}}}";
        home.feed("orders", order.formatted(""));
        home.load("orders", "o_01-02-2024.csv", "n\n1\n");
        home.load("orders", "o_2099-01-01.csv", "n\n2\n");
        home.feed("orders", order.formatted("effective: {pattern: dd-MM-yyyy},"));

        assertThat(succeeds("replay", "orders")).contains("no difference").doesNotContain("--redate");

        assertThat(whole("orders")).containsExactly("1", "2");
    }

    @Test
    void aSnapshotThatPassedItsBrakeStillDoesWithoutTheOneBefore() {
        home.feed("shop", SHOP.formatted("snapshot: true,"));
        for (int members : List.of(100, 80, 64)) {
            home.load(
                    "shop",
                    "s_2024-01-" + (30 - members / 10) + ".csv",
                    IntStream.range(0, members)
                            .mapToObj(code -> code + ",Coast\n")
                            .collect(joining("", "code,area\n", "")));
        }

        succeeds("undo", "shop", "--load", "2");

        assertThat(home.rows("select valid_to::date, count(*) from shop group by 1 order by 1"))
                .containsExactly("2024-01-24|36", "-|64");
        assertThat(succeeds("replay", "shop")).contains("no difference");
    }

    @Test
    void aTransformThatMissesAColumnSaysWhereItsHeaderComesFrom() {
        home.feed("shop", SHOP.formatted("source: {transform: 'select code, area from incoming'},"));

        assertThat(home.tryLoad("shop", "s.csv", "code,area\nA,Coast,North\n").all())
                .contains("column \"code\" does not exist", "rows with a cell too many");
    }

    @Test
    void aTransformCanReadAColumnThatOnlyLaterFilesHave() {
        String feed =
                "{key: code, source: {transform: \"select code, %s as area from incoming\"}, columns: {code: {}, area: {}}}";
        home.feed("shop", feed.formatted("null"));
        home.load("shop", "s_2024-01-01.csv", "code\nA\n");
        home.load("shop", "s_2024-02-01.csv", "code,zone\nA,Coast\n");
        home.feed("shop", feed.formatted("zone"));
        assertThat(refused("replay", "shop")).contains("to_jsonb(incoming) ->> 'NAME'");

        home.feed("shop", feed.formatted("to_jsonb(incoming) ->> 'zone'"));
        succeeds("replay", "shop");

        assertThat(home.history("shop", "area")).containsExactly("Coast|2024-02-01|-|t", "-|2024-01-01|2024-02-01|f");
    }
}
