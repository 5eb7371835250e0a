package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FactTimesTest extends WithHome {
    private static final String SALE =
            "{kind: fact, key: n, time: sold, timezone: %s, columns: {n: {type: integer}, sold: {type: timestamp}}, lookups: {shop_sk: {dimension: shop}}}";
    private static final String SHOP =
            "{key: code, timezone: %s, effective: {column: at}, delete: {column: op, values: D}, columns: {code: {}, area: {}}}";
    private static final String AREAS = "select area from sale join shop using (shop_sk) order by n";

    @ParameterizedTest
    @ValueSource(strings = {"CET", "EET", "WET", "MET"})
    void aZoneThatIsAlsoAnAbbreviationKeepsItsSummerTime(String zone) {
        home.feed("shop", SHOP.formatted(zone)).feed("sale", SALE.formatted(zone));
        home.load("shop", "1.csv", "code,area,op,at\nA,old,,2024-01-01 00:00\n");
        home.load("sale", "1.csv", "n,sold,code\n1,2024-07-01 11:30,A\n2,2024-07-01 12:30,A\n");

        home.load("shop", "2.csv", "code,area,op,at\nA,new,,2024-07-01 12:00\n");

        assertThat(home.rows(AREAS)).containsExactly("old", "new");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7, 8, 9})
    void factsLeaveAnEmptiedVersionHoweverLongTheHistory(int versions) {
        home.execute(
                "create table shop (shop_sk serial primary key, code text, area text, valid_from date, valid_to date, is_inferred boolean)");
        home.feed("shop", SHOP.formatted("UTC")).feed("sale", SALE.formatted("UTC"));
        home.load("shop", "1.csv", numbered("code,area,op,at", 1, versions, n -> "A," + n + ",,2024-01-0" + n));
        home.load("sale", "1.csv", "n,sold,code\n1,2024-01-0" + versions + " 10:00,A\n");

        home.load("shop", "2.csv", "code,area,op,at\nA,,D,2024-01-0" + versions + " 18:00\n");

        assertThat(home.rows(AREAS)).containsExactly(Integer.toString(versions - 1));
    }
}
