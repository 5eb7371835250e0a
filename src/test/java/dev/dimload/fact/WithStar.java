package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** Two shops from January, and three sales. */
abstract class WithStar extends WithHome {
    static final String SHOP = "key: code\ncolumns: {code: {}, area: {}}\n";
    static final String SALE = """
            kind: fact
            key: n
            time: day
            columns: {n: {type: integer}, day: {type: date}}
            lookups: {shop_sk: {dimension: shop, from: shop}}
            """;
    static final String SHOPS = "code,area\nA,Coast\nB,Hills\n";
    static final String SALES = "n,day,shop\n1,2024-01-10,A\n2,2024-03-10,A\n3,2024-01-10,B\n";
    static final String A_MOVES = "code,area\nA,Lakes\n";

    @BeforeEach
    void loadStar() {
        home.feed("shop", SHOP).feed("sale", SALE);
        home.load("shop", "2024-01-01.csv", SHOPS);
        home.load("sale", "1.csv", SALES);
    }

    List<String> areas(String facts, String dimension) {
        return home.rows("select area from %s s join %s d using (shop_sk) order by n".formatted(facts, dimension));
    }

    void removeFeed(String name) {
        assertThat(home.path().resolve("routes/" + name + ".yaml").toFile().delete())
                .isTrue();
    }
}
