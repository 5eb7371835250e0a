package dev.dimload.feed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select NOW ( ) - a                         | select (select @::timestamptz as "now") - a
            where a<current_date and b                 | where a<(select @::date as "current_date") and b
            select localtimestamp(0), current_time     | select (select @::timestamp(0) as "localtimestamp"), (select @::timetz as "current_time")
            select now, snow(), current_dates, t.now() |
            select 'now()' as current_date -- now()    |
            """)
    void theClockIsPinnedWhereItIsCalled(String sql, @Nullable String pinned) {
        assertThat(SqlText.atTime(sql, Instant.EPOCH))
                .isEqualTo(pinned == null ? sql : pinned.replace("@", "'1970-01-01T00:00:00Z'::timestamptz"));
    }
}
