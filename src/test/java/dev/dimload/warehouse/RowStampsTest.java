package dev.dimload.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowStampsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "now()",
                "CURRENT_TIMESTAMP(0)",
                "CURRENT_USER",
                "nextval('sale_id_seq'::regclass)",
                "(now() AT TIME ZONE 'utc'::text)",
                "timezone('utc'::text, now())",
                "(now())::timestamp(0) without time zone",
                "date_trunc('second'::text, clock_timestamp())",
                "('INV-'::text || lpad((nextval('inv'::regclass))::text, 6, '0'::text))",
                "md5((random())::text)",
                "extensions.uuid_generate_v4()"
            })
    void aCallThatNumbersOrTimesARowIsAStamp(String expression) {
        assertThat(RowStamps.isStamp(expression)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "'now()'::text",
                "(CURRENT_DATE + 30)",
                "first_state()",
                "lower(CURRENT_USER)",
                "now() - now()"
            })
    void nothingElseIs(String expression) {
        assertThat(RowStamps.isStamp(expression)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "new.seen := now(); | true",
                "NEW.\"seen\" = CURRENT_TIMESTAMP; | true",
                "new.seen_by := now(); | false",
                "new.seen := coalesce(new.seen, now()); | false",
                "if new.seen = old.seen then new.at := now(); end if; | false",
                "if a then new.seen := now(); else new.seen := '2024-01-01'; end if; | false",
                "insert into log values (new.seen, now()); | false"
            })
    void aTriggerStampsAColumnIfItGivesItNothingElse(String source, boolean expected) {
        assertThat(RowStamps.stamps(source, "seen")).isEqualTo(expected);
    }
}
