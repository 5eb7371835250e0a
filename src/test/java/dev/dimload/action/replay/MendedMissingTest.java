package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A lookup has inferred members, and should not have. */
class MendedMissingTest extends WithHome {
    private static final String SALE =
            "{kind: fact, table: %s, key: n, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: [code], missing: %s}}}";
    private static final String TILL =
            "{key: id, columns: {id: {}, code: {}}, lookups: {shop_sk: {dimension: shop, from: [code], missing: %s}}}";
    private static final String ROWS = "n,code\n1,A\n2,TYPO\n";

    @BeforeEach
    void loadOneShop() {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
    }

    @Test
    void factsLeaveTheirFeedsPlaceholdersAndLaterOnesDoNotTakeThem() {
        facts("sale", "infer");
        home.load("sale", "1.csv", ROWS);
        facts("sale", "unknown");

        assertThat(succeeds("replay", "sale")).contains("0 rows added, 1 changed, 0 removed");
        home.load("sale", "2.csv", "n,code\n3,TYPO\n");

        assertThat(whole("sale")).containsExactly("1|1", "2|-1", "3|-1");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void theyReturnIfItInfersAgain() {
        facts("sale", "infer");
        home.load("sale", "1.csv", ROWS);
        List<String> first = whole("sale");
        facts("sale", "unknown");
        succeeds("replay", "sale");
        facts("sale", "infer");

        succeeds("replay", "sale");

        assertThat(whole("sale")).isEqualTo(first);
    }

    @Test
    void underRejectTheFileFailsUntilItsMemberHasCome() {
        facts("sale", "infer");
        home.load("sale", "1.csv", ROWS);
        facts("sale", "reject");

        assertThat(refused("replay", "sale")).contains("1.csv (load 2) fails", "\"TYPO\": is not in shop");

        home.load("shop", "s_2024-02-01.csv", "code,area\nTYPO,Hills\n");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void anotherFeedsPlaceholderIsStillAMember() {
        facts("sale", "infer");
        home.load("sale", "1.csv", ROWS);
        facts("refund", "reject");
        home.load("refund", "1.csv", ROWS);
        undo("sale");

        assertThat(succeeds("replay", "refund")).contains("no difference");
        assertThat(whole("refund")).containsExactly("1|1", "2|2");
    }

    @Test
    void aRenamedFeedStillKnowsItsPlaceholders() throws IOException {
        facts("sale", "infer");
        home.load("sale", "1.csv", ROWS);
        Files.delete(home.path().resolve("routes/sale.yaml"));
        Files.move(home.path().resolve("inbox/sale"), home.path().resolve("inbox/receipt"));
        home.feed("receipt", SALE.formatted("sale", "unknown"));

        succeeds("replay", "receipt");

        assertThat(whole("sale")).containsExactly("1|1", "2|-1");
    }

    @Test
    void aLookupTakesWhatItsSiblingStillInfers() {
        home.feed("trip", """
                kind: fact
                key: n
                columns: {n: {}}
                lookups:
                  from_sk: {dimension: shop, from: [a]}
                  to_sk: {dimension: shop, from: [b], missing: reject}""");
        home.load("trip", "1.csv", "n,a,b\n1,X,A\n");
        home.load("trip", "2.csv", "n,a,b\n2,A,X\n");

        assertThat(whole("trip")).containsExactly("1|2|1", "2|1|2");
        assertThat(succeeds("replay", "trip")).contains("no difference");
    }

    @Test
    void eachFeedThatTookAPlaceholderIsMendedByItself() {
        for (String feed : List.of("sale", "refund")) {
            facts(feed, "infer");
            home.load(feed, "1.csv", ROWS);
        }

        facts("refund", "unknown");
        succeeds("replay", "refund");

        assertThat(whole("refund")).containsExactly("1|1", "2|-1");
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void aReplayBeforeTheMendRecordsThePlaceholdersOfAnEarlierRelease() {
        facts("sale", "infer");
        home.load("sale", "1.csv", ROWS);
        home.feed("till", TILL.formatted("infer"));
        home.load("till", "t_2024-01-01.csv", "id,code\n1,A\n2,B\n");
        home.execute("delete from dimload.inference");
        succeeds("replay", "sale");
        succeeds("replay", "till");
        facts("sale", "unknown");
        home.feed("till", TILL.formatted("unknown"));

        succeeds("replay", "sale");
        succeeds("replay", "till");

        assertThat(whole("sale")).containsExactly("1|1", "2|-1");
        assertThat(tills()).containsExactly("1|1", "2|-1");
    }

    @Test
    void aDimensionsRowsLeaveItsPlaceholdersTooForAsLongAsTheMemberIsMissing() {
        home.feed("till", TILL.formatted("infer"));
        home.load("till", "t_2024-01-01.csv", "id,code\n1,A\n2,B\n");
        home.feed("till", TILL.formatted("unknown"));

        succeeds("replay", "till");
        home.load("shop", "s_2024-02-01.csv", "code,area\nC,Hills\n");
        assertThat(tills()).containsExactly("1|1", "2|-1");

        home.load("shop", "s_2024-03-01.csv", "code,area\nB,Hills\n");
        assertThat(tills()).containsExactly("1|1", "2|2");

        undo("shop");
        assertThat(tills()).containsExactly("1|1", "2|-1");

        home.load("shop", "s_2024-04-01.csv", "code,area\nB,Hills\n");
        succeeds("undo", "shop", "--load", "5");
        assertThat(tills()).containsExactly("1|1", "2|-1");
        assertThat(succeeds("replay", "till")).contains("no difference");
    }

    private List<String> tills() {
        return home.rows("select id, shop_sk from till order by 1");
    }

    private void facts(String feed, String missing) {
        home.feed(feed, SALE.formatted(feed, missing));
    }
}
