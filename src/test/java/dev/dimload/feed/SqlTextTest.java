package dev.dimload.feed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select a, b from incoming i join head h on h.n = i.n                    | incoming head
            select * from incoming, sales.head as h, "Odd ""Name" o where a in (b, c) | incoming sales.head Odd "Name
            select (select max(x) from head), shop from incoming order by a, b      | head incoming
            select * from (head h left join only shop s using (a, b)), item         | head shop item
            select * from (select a, b from head) h, shop                           | head shop
            select * from incoming i join head h on f(a, b) = 1, shop               | incoming head shop
            select 'from head', a is distinct from shop /* join item */ from x      | x
            with h as (table head) select a, b from h union select c, d from shop   | head h shop
            """)
    void tablesAreFoundWhereASelectTakesThem(String sql, String tables) {
        assertThat(SqlText.tablesIn(sql).stream().map(TableName::toString).collect(joining(" ")))
                .isEqualTo(tables);
    }
}
