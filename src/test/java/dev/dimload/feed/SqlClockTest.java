package dev.dimload.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlClockTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select NOW ( ) - a                         | select (select cast(@ timestamptz) as "now") - a
            select pg_catalog.now()                    | select (select cast(@ timestamptz) as "now")
            where a<current_date and b                 | where a<(select cast(@ date) as "current_date") and b
            select localtimestamp(0)                   | select (select cast(@ timestamp(0)) as "localtimestamp")
            from t, current_date d join lateral now() n | from t, cast(@ date) d join lateral cast(@ timestamptz) n
            select age(coalesce(a, b)), age(a, b)      | select age(cast(@ date), coalesce(a, b)), age(a, b)
            select (age), age + (1), age               |
            select now, snow(), current_dates, t.now() |
            select 'now()' as current_date -- now()    |
            """)
    void theClockStopsWhereItIsRead(String sql, @Nullable String stopped) {
        assertThat(SqlClock.stopAt(sql, Instant.EPOCH))
                .isEqualTo(stopped == null ? sql : stopped.replace("@", "'1970-01-01T00:00:00Z'::timestamptz as"));
    }
}
