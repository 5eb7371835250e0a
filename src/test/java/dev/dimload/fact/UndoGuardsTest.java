package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UndoGuardsTest extends WithStar {
    private void assertRefused(String feed, String... words) {
        List<List<String>> before = List.of(whole("shop"), whole("sale"));
        assertFails(home.run("undo", feed), words);
        assertThat(List.of(whole("shop"), whole("sale"))).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            update shop set area = 'mended' where code = 'C'                      | changed, removed or renumbered
            update shop set shop_sk = 99 where code = 'C'                         | changed, removed or renumbered
            update shop set shop_sk = shop_sk + 10                                | other surrogate keys
            alter table shop add note text; update shop set note = 'kept' where code = 'C' | column note
            alter table shop add note text; update shop set note = 'kept' where area = 'Lakes' | column note
            """)
    void aDimensionsUndoRefusesToLoseAnEdit(String edit, String reason) {
        home.load("shop", "2024-02-01.csv", "code,area\nA,Lakes\nC,Moors\nD,Fens\n");
        home.execute(edit);

        assertRefused("shop", reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update sale set day = day + 1 where n = 4",
                "update sale set day = day + 1 where n = 3",
                "update sale set shop_sk = 1 where n = 3",
                "alter table sale add note text; update sale set note = 'kept' where n = 4"
            })
    void aFactsUndoRefusesToLoseAnEdit(String edit) {
        home.load("sale", "2.csv", "n,day,shop\n3,2024-01-11,B\n4,2024-01-12,B\n");
        home.execute(edit);

        assertRefused("sale", "undone");
    }

    @ParameterizedTest
    @CsvSource({"cascade, true", "set null, true", "cascade, false", "no action, false"})
    void undoReachesNoRowOfAnotherTable(String action, boolean hasFacts) {
        if (!hasFacts) {
            home.execute("drop table sale; create table sale (); delete from dimload.fact_link");
            removeFeed("sale");
        }
        home.load("shop", "2024-02-01.csv", "code,area\nA,Lakes\nC,Moors\n");
        home.execute("create table visit (shop_sk bigint references shop on delete " + action + ")");
        for (String area : List.of("Lakes", "Moors")) {
            home.execute("delete from visit; insert into visit select shop_sk from shop where area = '" + area + "'");
            assertRefused("shop", "visit");
            assertThat(home.rows("select count(shop_sk) from visit")).containsExactly("1");
        }
        home.execute("update visit set shop_sk = 1");
        undo("shop");
    }

    @Test
    void norDoesThatOfFacts() {
        home.execute(
                "create unique index on sale (n); create table refund (n integer references sale (n) on delete cascade); insert into refund values (2)");

        assertRefused("sale", "refund");
    }
}
