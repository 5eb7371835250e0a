package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A replay after a change of the values that no file gives: a stand-in member's, and the end of an open version. */
class MendedFillersTest extends WithHome {
    private static final String SHOP =
            "{key: code, system: {%s}, columns: {code: {}, area: {scd: 6, %s}, rent: {type: 'numeric(5,2)', %s}}}";
    private static final String VALUES = "select code, area, current_area, rent from shop order by shop_sk";
    private static final String ENDS = "select code, valid_to::date from shop order by shop_sk";

    @Test
    void standInsTakeANewPlaceholderInTheirEmptyCells() {
        loadUnder("");
        home.execute("update shop set rent = 7 where shop_sk = -1");
        home.feed("shop", SHOP.formatted("", "placeholder: \"it's {none}?\"", "placeholder: '0'"));

        assertThat(succeeds("replay", "shop", "--dry-run")).contains("the unknown member", "it's {none}?");
        assertThat(succeeds("replay", "shop"))
                .contains("0 rows added, 2 changed, 0 removed", "rent is not its placeholder in 1 stand-in member")
                .doesNotContain("area is not");

        assertThat(home.rows(VALUES))
                .containsExactly(
                        "-|it's {none}?|it's {none}?|7.00",
                        "A|Coast|Hills|-",
                        "A|Hills|Hills|-",
                        "B|it's {none}?|it's {none}?|0.00");
        assertThat(succeeds("replay", "shop")).contains("no difference");
    }

    @Test
    void aPlaceholderThatWasFilledSoComesBackWithAnUndo() {
        loadUnder("");
        home.feed("shop", SHOP.formatted("", "placeholder: none", ""));
        succeeds("replay", "shop");
        List<String> before = whole("shop");
        home.load("shop", "s_2024-03-01.csv", "code,area,rent\nB,Lakes,1\n");
        assertThat(succeeds("replay", "shop")).contains("no difference");

        undo("shop");

        assertThat(whole("shop")).isEqualTo(before);
    }

    @Test
    void erasingAPlaceholderTakesWhatWasTypedAndLeavesNoDifference() {
        home.feed("shop", SHOP.formatted("", "placeholder: none", ""));
        loadRows();
        home.execute("update shop set area = 'Quux', current_area = 'Quux', rent = 7 where code = 'B'");

        succeeds("erase", "shop", "B", "--columns", "area");
        assertThat(home.rows(VALUES)).last().isEqualTo("B|none|none|7.00");
        succeeds("erase", "shop", "B");
        assertThat(home.rows(VALUES)).last().isEqualTo("B|none|none|-");

        assertThat(succeeds("replay", "shop")).contains("no difference");
    }

    @Test
    void standInsFromBeforeDimloadStayAsTheyAre() {
        home.execute("""
                create table shop (shop_sk serial primary key, code text, area text, current_area text, rent numeric(5,2),
                    valid_from timestamptz, valid_to timestamptz, is_current boolean, is_inferred boolean);
                insert into shop (shop_sk, code, valid_from, is_current, is_inferred)
                values (-1, null, '1900-01-01', true, false), (default, 'Z', '1900-01-01', true, true)""");
        loadUnder("");
        home.feed("shop", SHOP.formatted("", "placeholder: none", ""));

        succeeds("replay", "shop");

        assertThat(home.rows(VALUES))
                .containsExactly("-|-|-|-", "Z|-|-|-", "A|Coast|Hills|-", "A|Hills|Hills|-", "B|none|none|-");
    }

    @Test
    void aReplaySaysThatOpenVersionsLackANewOpenEndAndNeverGuessesWhichAreOpen() {
        loadUnder("");
        home.feed("shop", SHOP.formatted("open_end: 9999-12-31", "", ""));

        assertThat(succeeds("replay", "shop", "--force"))
                .contains("no difference", "its open version ends at null, but the feed expects 9999-12-31");
        home.execute("update shop set valid_to = '9999-12-31 00:00Z' where valid_to is null");
        home.load("shop", "s_2024-03-01.csv", "code,area,rent\nA,Lakes,1\n");
        undo("shop");

        assertThat(home.rows(ENDS)).containsExactly("-|9999-12-31", "A|2024-02-01", "A|9999-12-31", "B|9999-12-31");
        assertThat(succeeds("replay", "shop")).contains("no difference").doesNotContain("open version");
    }

    private void loadUnder(String system) {
        home.feed("shop", SHOP.formatted(system, "", ""));
        loadRows();
    }

    private void loadRows() {
        home.feed(
                "sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: [code]}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,rent\nA,Coast,\n");
        home.load("shop", "s_2024-02-01.csv", "code,area,rent\nA,Hills,\n");
        home.load("sale", "1.csv", "n,code\n1,B\n2,\n");
    }
}
