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
            c_2024-03-01_001.csv,                2024-03-01T00:00:00Z
            c_2024-03-01 (1).csv,                2024-03-01T00:00:00Z
            c_2024_03_01_2030.csv,               2024-03-01T20:30:00Z
            c_31-03-2024.csv,                    2024-03-31T00:00:00Z
            c_3.31.2024.csv,                     2024-03-31T00:00:00Z
            c_31032024_1015.csv,                 2024-03-31T10:15:00Z
            c_04-04-2024.csv,                    2024-04-04T00:00:00Z
            c_31-03-2024-23-59.csv,              2024-03-31T23:59:00Z
            c_01-APR-2024.csv,                   2024-04-01T00:00:00Z
            'c April 1st, 2024.csv',             2024-04-01T00:00:00Z
            c_2024-Apr-01.csv,                   2024-04-01T00:00:00Z
            """)
    void aDateIsFoundWithAnyTimeAfterIt(String name, Instant time) {
        assertThat(FileDates.in(name, null, ZoneOffset.UTC).map(FileDates.Dated::time))
                .contains(time);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dd-MM-yyyy       | c_01-04-2024_0060.csv        | 2024-04-01T00:00:00Z | false
            MM-dd-yyyy       | c_01-04-2024.csv             | 2024-01-04T00:00:00Z | false
            yyyyMMdd         | 7_c_202403010060.csv         | 2024-03-01T00:00:00Z | false
            yyyyMMdd         | 201901015555_20240301.csv    | 2024-03-01T00:00:00Z | false
            dd-MMM-yy        | c_11-JAN-99.csv              | 1999-01-11T00:00:00Z | false
            yyyy-MM          | c_2024-03.csv                | 2024-03-01T00:00:00Z | false
            'to_'yyyyMMdd    | c_20240301_to_20240331.csv   | 2024-03-31T00:00:00Z | false
            d.M.yyyy'T'HH.mm | c 1.4.2024T10.15.csv         | 2024-04-01T10:15:00Z | true
            """)
    void aPatternIsFoundAndTheRestIsDisregarded(String pattern, String name, Instant time, boolean hasClock)
            throws BadValue {
        assertThat(FileDates.in(name, NamePattern.parse(pattern), ZoneOffset.UTC))
                .get()
                .extracting(FileDates.Dated::time, FileDates.Dated::hasClock)
                .containsExactly(time, hasClock);
    }

    @ParameterizedTest
    @CsvSource({"c.csv, no date", "c_30-02-2024.csv, no date", "01-03-2024_31-03-2024.csv, two dates"})
    void aNameMustHoldItsPatternOnce(String name, String reason) {
        assertThatThrownBy(() -> FileDates.in(name, NamePattern.parse("dd-MM-yyyy"), ZoneOffset.UTC))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(reason, "--as-of");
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
                "c_2024-0301.csv",
                "report_1234_5678.csv",
                "tool_v10.11.12.csv",
                "batch_45_67_89.csv",
                "marketing_2024.csv",
                "run_99_99_2024.csv"
            })
    void otherDigitsAreNoDate(String name) {
        assertThat(FileDates.in(name, null, ZoneOffset.UTC)).isEmpty();
    }

    @Test
    void aDateIsMidnightInTheFeedsZone() {
        assertThat(FileDates.in("2024-03-01.csv", null, ZoneId.of("Asia/Tokyo")))
                .contains(new FileDates.Dated(Instant.parse("2024-02-29T15:00:00Z"), false, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c_2024-03-01_2024-03-31.csv | two dates, 2024-03-01 and 2024-03-31
            c_20240301-20240331.csv     | two dates, 2024-03-01 and 2024-03-31
            c_2024-02-30.csv            | 2024-02-30, which is not a day of the calendar
            c_01-04-2024.csv            | can be 2024-04-01 or 2024-01-04; say how the names are dated, as in effective: {pattern:
            c_01042024.csv              | can be 2024-04-01 or 2024-01-04
            c_31_03_2024_10_11_12.csv   | can be 2024-03-31 or 2024-10-11
            c_31-03-24.csv              | two digits for its year
            c_20240301_0060.csv         | 0060, are no time of day
            c_202403010060.csv          | 0060, are no time of day
            c_2024-03-01_005960.csv     | 005960, are no time of day
            c_2024-03-01_25-10.csv      | 25-10, are no time of day
            """)
    void aNameThatCannotBeDatedIsRefused(String name, String reason) {
        assertThatThrownBy(() -> FileDates.in(name, null, ZoneOffset.UTC))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(reason, "--as-of");
    }
}
