package dev.dimload.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.problem.Refusal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileDatesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            c_2024-03-01.csv,                    2024-03-01T00:00:00Z
            c_2024_03_01.csv.gz,                 2024-03-01T00:00:00Z
            17_c20240301.csv,                    2024-03-01T00:00:00Z
            c_2024-03-01_2.csv,                  2024-03-01T00:00:00Z
            c_2024-03-01_12.csv,                 2024-03-01T00:00:00Z
            c_2024-03-01_98765.csv,              2024-03-01T00:00:00Z
            c_2024-03-01_copy_of_20240301.csv,   2024-03-01T00:00:00Z
            c_2024-03-01_2024-03-01.csv,         2024-03-01T00:00:00Z
            c_2024-03-01T10.csv,                 2024-03-01T10:00:00Z
            c_20240301_1015.csv,                 2024-03-01T10:15:00Z
            c_202403011015.csv,                  2024-03-01T10:15:00Z
            c_20240301101530.csv,                2024-03-01T10:15:30Z
            c_20240301101530123.csv,             2024-03-01T10:15:30.123Z
            c_2024-03-01T10:15:30.5Z.csv,        2024-03-01T10:15:30.5Z
            c_2024-03-01_10-15-30.csv,           2024-03-01T10:15:30Z
            c_2024_03_01_20_15_03.csv,           2024-03-01T20:15:03Z
            c_20240301_101530-0001.csv,          2024-03-01T10:15:30Z
            c_20240301T101530-0500.csv,          2024-03-01T15:15:30Z
            c 2024-03-01 at 2.15.30 PM.csv,      2024-03-01T14:15:30Z
            """)
    void aDateIsFoundWithAnyTimeAfterIt(String name, Instant time) {
        assertThat(FileDates.in(name, ZoneOffset.UTC)).contains(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "c.csv",
                "order_10000101.csv",
                "id_120240301.csv",
                "id_2024030199.csv",
                "20241399.csv",
                "c_2024-03.csv",
                "c_2024-0301.csv"
            })
    void otherDigitsAreNoDate(String name) {
        assertThat(FileDates.in(name, ZoneOffset.UTC)).isEmpty();
    }

    @Test
    void aDateIsMidnightInTheFeedsZone() {
        assertThat(FileDates.in("2024-03-01.csv", ZoneId.of("Asia/Tokyo")))
                .contains(Instant.parse("2024-02-29T15:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c_2024-03-01_2024-03-31.csv | two dates, 2024-03-01 and 2024-03-31
            c_20240301-20240331.csv     | two dates, 2024-03-01 and 2024-03-31
            c_2024-02-30.csv            | 2024-02-30, which is not a day of the calendar
            """)
    void aNameThatCannotBeDatedIsRefused(String name, String reason) {
        assertThatThrownBy(() -> FileDates.in(name, ZoneOffset.UTC))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(reason, "--as-of");
    }
}
