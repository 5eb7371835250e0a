package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Repairs of a dimension whose keys match in any case. */
class KeySpellingTest extends WithHome {
    @BeforeEach
    void writeFeeds() {
        home.feed("shop", "{key: code, key_case: insensitive, columns: {code: {}, area: {}}}");
        home.feed("sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code}}}");
    }

    @Test
    void aSpellingGoesWithTheLoadThatBroughtIt() {
        home.load("shop", "s_2024-01-01.csv", "code,area\nk1,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nK1,Hills\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nK1,Moors\n");

        succeeds("undo", "shop", "--load", "1");

        assertThat(members()).containsExactly("2|K1|Hills|f", "3|K1|Moors|f");
        succeeds("undo", "shop");
        assertThat(members()).containsExactly("2|K1|Hills|f");
    }

    @Test
    void aSpellingThatAFactBroughtStays() {
        home.load("sale", "1.csv", "n,code\n1,k1\n2,k2\n");
        home.load("shop", "s_2024-01-01.csv", "code,area\nK1,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nK1,Hills\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nK1,Moors\n");

        assertThat(succeeds("replay", "shop")).contains("no difference");
        succeeds("undo", "shop");
        assertThat(members()).containsExactly("1|k1|Coast|f", "2|k2|-|t", "3|k1|Hills|f");

        succeeds("undo", "shop", "--load", "2");
        succeeds("undo", "shop", "--force");
        assertThat(home.rows("select n, code, is_inferred from sale join shop using (shop_sk) order by 1"))
                .containsExactly("1|k1|t", "2|k2|t");
    }

    private List<String> members() {
        return home.rows("select shop_sk, code, area, is_inferred from shop where shop_sk > 0 order by 1");
    }
}
