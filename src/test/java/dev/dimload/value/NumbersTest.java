package dev.dimload.value;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumbersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            integer       | 007                  | 7
            integer       | +7                   | 7
            integer       | \u22127              | -7
            integer       | -0                   | 0
            integer       | 19.0                 | 19
            integer       | 1.2E3                | 1200
            integer       | 1,234,567            | 1234567
            integer       | 1.234.567            | 1234567
            integer       | 12,34,567            | 1234567
            integer       | 1 234                | 1234
            smallint      | -32768               | -32768
            bigint        | 9223372036854775807  | 9223372036854775807
            numeric       | 1,234.5              | 1234.5
            numeric       | 1.234,5              | 1234.5
            numeric       | 1'234.50             | 1234.50
            numeric       | 1\u202F234,567       | 1234.567
            numeric       | 12,5                 | 12.5
            numeric       | 0,123                | 0.123
            numeric       | 1234,567             | 1234.567
            numeric       | 1.234                | 1.234
            numeric       | .5                   | 0.5
            numeric       | 5.                   | 5
            numeric       | 1,234E-2             | 0.01234
            numeric(8,2)  | 15                   | 15.00
            numeric(8,2)  | 15.005               | 15.01
            numeric(8,2)  | -15.005              | -15.01
            numeric(8,2)  | -0.001               | 0.00
            numeric(2,2)  | 0.5                  | 0.50
            numeric(3,-2) | 12351                | 12400
            """)
    void aNumberWithOneReadingIsRead(String type, String cell, String canonical) throws BadValue {
        assertThat(ColumnType.parse(type).read(cell, notation(null, false))).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            numeric      | 1,234       | could be 1234 or 1.234; set source.decimal
            integer      | -1,000      | set source.decimal
            numeric      | 1,23,4      | separators are out of place
            numeric      | 1.2.3       | separators are out of place
            numeric      | 12 5        | separators are out of place
            numeric      | NaN         | is not a number; if it means null, list it in source.nulls
            real         | -Infinity   | is not a finite number
            numeric      | '#N/A'      | is a spreadsheet error
            numeric      | $12.50 €    | is not a number
            numeric      | 12%         | remove the percent sign
            numeric      | (-12.50)    | is not a number
            numeric      | -12-        | is not a number
            numeric      | ($12        | is not a number
            numeric      | $1,234      | set source.decimal
            numeric      | １２．５    | its digits must be the plain 0 to 9
            real         | 1f          | is not a number
            integer      | 0x1F        | is not a number
            integer      | 19.5        | is not a whole number
            bigint       | 4.00638E+12 | has lost digits in a spreadsheet
            smallint     | 32768       | is out of range for smallint
            integer      | 2147483648  | is out of range for integer
            numeric(4,2) | 99.995      | is out of range for numeric(4,2)
            real         | 1e39        | is out of range for real
            real         | 1e-50       | is out of range for real
            numeric      | 1e999999999 | its exponent is beyond 1000
            """)
    void anyOtherIsRefusedWithItsCause(String type, String cell, String reason) {
        assertThatThrownBy(() -> ColumnType.parse(type).read(cell, notation(null, false)))
                .isInstanceOf(BadValue.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $1,200.50    | 1200.50  | $
            ($36.70)     | -36.70   | $
            $ (36.70)    | -36.70   | $
            (36.70)      | -36.70   |
            56.00-       | -56.00   |
            -$9.00       | -9.00    | $
            $-9.00       | -9.00    | $
            1.200,50- €  | -1200.50 | €
            -1 200,50 €  | -1200.50 | €
            R$ 5         | 5        | R$
            £.50         | 0.50     | £
            """)
    void amountsAreReadAsAccountsWriteThem(String cell, String number, @Nullable String currency) throws BadValue {
        assertThat(ColumnType.NUMERIC.read(cell, notation(null, false))).isEqualTo(number);
        assertThat(Amount.currencyOf(cell)).isEqualTo(currency);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.0042      | true
            0.006       | true
            9.999       | true
            ($1,200.505) | true
            1.2345E1    | true
            12.5        | false
            12.5000     | false
            1.200,50 €  | false
            0.000       | false
            0E5         | false
            1.2E3       | false
            007         | false
            """)
    void onlyANumberWhoseValueChangesCountsAsRounded(String cell, boolean rounded) throws BadValue {
        Roundings roundings = new Roundings();
        roundings.compare("n", cell, ColumnType.parse("numeric(9,2)").read(cell, notation(null, false)));
        assertThat(roundings.notes()).hasSize(rounded ? 1 : 0);
    }

    @Test
    void inAFileOfSemicolonsAPointMayGroupThousands() throws BadValue {
        assertThatThrownBy(() -> ColumnType.NUMERIC.read("1.234", notation(null, true)))
                .hasMessageContaining("set source.decimal");
        assertThat(ColumnType.NUMERIC.read("1.23", notation(null, true))).isEqualTo("1.23");
        assertThat(ColumnType.NUMERIC.read("0.234", notation(null, true))).isEqualTo("0.234");
    }

    @Test
    void theDecimalSettingDecidesAndRefusesWhatContradictsIt() throws BadValue {
        assertThat(ColumnType.NUMERIC.read("1.234", notation(',', false))).isEqualTo("1234");
        assertThat(ColumnType.NUMERIC.read("1,234", notation(',', false))).isEqualTo("1.234");
        assertThat(ColumnType.NUMERIC.read("1,234", notation('.', true))).isEqualTo("1234");
        for (String cell : List.of("12.5", "1,234.5", "1,234,567", "0.123")) {
            assertThatThrownBy(() -> ColumnType.NUMERIC.read(cell, notation(',', false)))
                    .hasMessage("is not a number with \",\" as the decimal mark, which source.decimal sets");
        }
    }

    @Test
    void anEndlessNumberIsRefusedUnread() {
        assertThatThrownBy(() -> ColumnType.NUMERIC.read("9".repeat(5_000_000), notation(null, false)))
                .hasMessageContaining("is too long for a number");
    }

    private static Notation notation(@Nullable Character decimal, boolean semicolons) {
        return new Notation(UTC, null, decimal, List.of(), semicolons);
    }
}
