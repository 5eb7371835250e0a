package dev.dimload.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-01-31",
                "2024/1/31",
                "2024.01.31",
                "20240131",
                "31/01/2024",
                "1/31/2024",
                "31.01.2024",
                "31. 1. 2024",
                "31-01-2024",
                "31 Jan 2024",
                "31-JAN-2024",
                "31JAN2024",
                "31st January 2024",
                "Jan 31, 2024",
                "January 31 2024",
                "2024-Jan-31",
                "Wednesday, January 31, 2024",
                "2024-01-31 00:00:00.000",
                "2024-01-31T00:00:00Z",
                "2024-01-30T23:00:00Z",
                "1/31/2024 12:00:00 AM",
                "Jan 31 2024 12:00AM",
                "31.01.2024 0:00"
            })
    void aDateWithOneReadingIsRead(String cell) throws BadValue {
        assertThat(ColumnType.DATE.read(cell, berlin(null))).isEqualTo("2024-01-31");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date        | 03/04/2024             | could be 3 April or 4 March; set source.date_format
            date        | 03.04.2024             | could be 3 April or 4 March
            date        | 31/01/24               | has a two-digit year; set source.date_format
            date        | 31-Jan-24              | has a two-digit year
            date        | 45322                  | looks like a spreadsheet's serial date
            date        | 01022024               | set source.date_format
            date        | 2023-02-29             | is not a day of the calendar
            date        | 2024-31-01             | is not a day of the calendar
            date        | 0000-00-00             | list it in source.nulls
            date        | 0000-01-01             | is outside the years 1 to 9999
            date        | 31 Mai 2024            | its month has no English name
            date        | Mon, 31 Jan 2024       | that date is a Wednesday
            date        | infinity               | is not a date
            date        | '#N/A'                 | is a spreadsheet error
            date        | 2024-01-31 10:00:00    | has a time of day, which a date would lose
            timestamp   | 2024-01-31 25:00:00    | has a time of day that does not exist
            timestamp   | 2024-01-31 13:00 PM    | has an hour above 12
            timestamp   | 2024-01-31 10:00 EST   | names a time zone
            timestamp   | 2024-01-31 BC          | is not a time of day
            timestamptz | 2024-01-31 10:00+25    | has an offset that does not exist
            timestamptz | 9999-12-31 23:00-05    | is outside the years 1 to 9999
            time        | 10:00+01               | has an offset, which the type time would lose
            time        | 0.75                   | is not a time of day
            """)
    void anyOtherIsRefusedWithItsCause(String type, String cell, String reason) {
        assertThatThrownBy(() -> ColumnType.parse(type).read(cell, berlin(null)))
                .isInstanceOf(BadValue.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time         | 2:30 pm                       | 14:30:00
            time         | 12 AM                         | 00:00:00
            time(0)      | 23:59:59.5                    | 24:00:00
            timestamp    | 2024-01-31T10:00:00.120       | 2024-01-31 10:00:00.12
            timestamp    | 2024-01-31 10:00:00,1234567   | 2024-01-31 10:00:00.123457
            timestamp    | 2024-01-31 10:00:00Z          | 2024-01-31 11:00:00
            timestamp    | 2024-01-31 24:00              | 2024-02-01 00:00:00
            timestamp    | 20240131101500                | 2024-01-31 10:15:00
            timestamp    | 9999-12-31 23:59:59.9999999   | 9999-12-31 23:59:59.999999
            timestamp(0) | 9999-12-31 23:59:59.997       | 9999-12-31 23:59:59
            timestamptz  | 2024-01-31                    | 2024-01-30 23:00:00+00
            timestamptz  | 20240131T101500Z              | 2024-01-31 10:15:00+00
            timestamptz  | 2024-01-31 10:00:00 +05:30    | 2024-01-31 04:30:00+00
            timestamptz  | Wed, 31 Jan 2024 10:00:00 GMT | 2024-01-31 10:00:00+00
            timestamptz  | 2024-03-31 02:30:00           | 2024-03-31 01:30:00+00
            timestamptz  | 2024-10-27 02:30:00           | 2024-10-27 01:30:00+00
            """)
    void timesArePrintedAsPostgresPrintsThem(String type, String cell, String canonical) throws BadValue {
        assertThat(ColumnType.parse(type).read(cell, berlin(null))).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dd/MM/yyyy            | 03/04/2024             | 2024-04-03 00:00:00
            MM/dd/uuuu            | 03/04/2024             | 2024-03-04 00:00:00
            dd/MM/yyyy            | 3/4/2024 2:30 PM       | 2024-04-03 14:30:00
            dd/MM/yyyy            | 03/04/2024 14:30:15    | 2024-04-03 14:30:15
            dd/MM/yyyy HH:mm      | 03/04/2024             | 2024-04-03 00:00:00
            dd/MM/yyyy HH:mm      | 03/04/2024 14:30:15    | 2024-04-03 14:30:15
            dd/MM/yyyy            | 2024-03-04             | 2024-03-04 00:00:00
            dd/MM/yyyy            | 4 Mar 2024             | 2024-03-04 00:00:00
            dd/MM/yy              | 03/04/24               | 2024-04-03 00:00:00
            dd/MM/yy              | 03/04/1985             | 1985-04-03 00:00:00
            dd-MMM-yy             | 03-APR-24              | 2024-04-03 00:00:00
            dd-MMM-yy             | 11-JAN-99              | 1999-01-11 00:00:00
            dd-MMM-uu             | 01-JAN-50              | 1950-01-01 00:00:00
            yyMMdd[ HHmm]         | 491231                 | 2049-12-31 00:00:00
            ddMMyyyy              | 03042024               | 2024-04-03 00:00:00
            yyyy-dd-MM            | 2024-03-04             | 2024-04-03 00:00:00
            yyyyDDD               | 2024032                | 2024-02-01 00:00:00
            dd.MM.yyyy HH.mm XXX  | 03.04.2024 10.00 Z     | 2024-04-03 12:00:00
            """)
    void theDateFormatDecides(String format, String cell, String canonical) throws BadValue {
        assertThat(ColumnType.TIMESTAMP.read(cell, berlin(format))).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dd/MM/yyyy | 01/31/2024 | is not a date in the form dd/MM/yyyy, which source.date_format sets
            dd/MM/yyyy | 31/02/2024 | is not a day of the calendar
            dd/MM/yyyy | 03/04/24   | is not a date in the form dd/MM/yyyy
            d/M/y      | 3/4/24     | is not a date in the form d/M/y
            MM/dd/yyyy | 03.04.2024 | could be 3 April or 4 March; set source.date_format to match it
            yyyy-dd-MM | 2024-01-31 | is not a date in the form yyyy-dd-MM
            """)
    void aDateThatContradictsTheFormatIsRefused(String format, String cell, String reason) {
        assertThatThrownBy(() -> ColumnType.DATE.read(cell, berlin(format))).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dd/mm/yyyy       | does not give a whole date
            DD/MM/YYYY       | yyyy
            dd/MM/YYYY       | does not give a whole date
            MM/yyyy          | does not give a whole date
            dd/MM/yyyy hh:mm | hh:mm:ss a for a 12-hour clock
            iso              | is not a date pattern such as dd/MM/yyyy
            """)
    void aPatternThatWouldMisreadIsRefused(String format, String reason) {
        assertThatThrownBy(() -> Notation.checkDateFormat(format)).hasMessageContaining(reason);
    }

    @Test
    void instantsAndDaysAreInTheFeedsZone() throws BadValue {
        assertThat(berlin(null).instant("2024-07-01")).isEqualTo("2024-06-30T22:00:00Z");
        assertThat(berlin(null).instant("2024-07-01 00:00:00.0000014+00")).isEqualTo("2024-07-01T00:00:00.000001Z");
        assertThat(berlin(null).day("2024-06-30 22:00:00+00")).isEqualTo("2024-07-01");
        assertThat(berlin(null).day("2024-06-30 22:00:00")).isEqualTo("2024-06-30");
    }

    private static Notation berlin(@Nullable String dateFormat) {
        return new Notation(ZoneId.of("Europe/Berlin"), dateFormat, null, List.of(), false);
    }
}
