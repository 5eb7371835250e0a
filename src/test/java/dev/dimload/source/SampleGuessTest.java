package dev.dimload.source;

import static dev.dimload.source.Sources.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.source.SampleGuess.Column;
import dev.dimload.source.SampleGuess.Undecided;
import dev.dimload.value.ColumnType;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleGuessTest {
    private final Path folder;

    SampleGuessTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void aEuropeanExportGivesItsFormatsAndKeepsLeadingZeros() {
        SampleGuess guess = guess("""
                Account No;Post Code;Balance;Opened
                007;01234;12,50;31.01.2024
                008;99999;1.234;01.02.2024
                """);
        assertThat(guess.columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly("account_no text", "post_code text", "balance numeric", "opened date");
        assertThat(guess).isEqualTo(new SampleGuess(guess.columns(), "dd.MM.yyyy", ',', 0, ';'));
    }

    @Test
    void aCleanFileNeedsNoSettings() {
        SampleGuess guess = guess("id,price,day\n1,2.50,2024-01-31\n");
        assertThat(guess).isEqualTo(new SampleGuess(guess.columns(), null, null, 0, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1                   | -20                  | bigint      | NOTHING
            0                   | 1                    | bigint      | NOTHING
            20240131            | 20240201             | bigint      | NOTHING
            1                   | 2.5                  | numeric     | NOTHING
            1,234.50            | 1,234                | numeric     | NOTHING
            4006381333931       | 1                    | text        | NOTHING
            +4411               | 1                    | text        | NOTHING
            12E3                | 1                    | text        | NOTHING
            555 123 456         | 1                    | text        | NOTHING
            10.0.0.1            | 192.168.100.200      | text        | NOTHING
            1                   | n/a                  | text        | NOTHING
            ''                  | ''                   | text        | NOTHING
            Y                   | n                    | boolean     | NOTHING
            true                | ''                   | boolean     | NOTHING
            F                   | F                    | text        | NOTHING
            10:15               | 2:30 PM              | time        | NOTHING
            31 Jan 2024         | 2024-02-01           | date        | NOTHING
            2024-01-31          | 2024-02-01 10:00     | timestamp   | NOTHING
            2024-01-31 10:00    | 2024-02-01T10:00:00Z | timestamptz | NOTHING
            1/31/2024 9:00 AM   | 2/1/2024 9:00 AM     | timestamp   | NOTHING
            03/04/2024          | 05/06/2024           | text        | DATE_ORDER
            1,234               | 5                    | text        | DECIMAL_MARK
            a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | ''  | uuid        | NOTHING
            """)
    void aColumnGetsATypeOnlyIfThatLosesNothing(String first, String second, String type, Undecided undecided) {
        assertThat(guess("k\tv\na\t" + first + "\nb\t" + second + "\n").columns())
                .endsWith(new Column("v", "v", ColumnType.ofCatalog(type), undecided));
    }

    @Test
    void oneColumnCanDecideTheDateOrderForAnother() {
        assertThat(guess("a,b\n01/31/2024,03/04/2024\n").columns())
                .map(Column::type)
                .containsOnly(ColumnType.DATE);
        SampleGuess torn = guess("a,b\n01/31/2024,31/01/2024\n");
        assertThat(torn.dateFormat()).isNull();
        assertThat(torn.columns()).map(Column::undecided).containsOnly(Undecided.DATE_ORDER);
    }

    @Test
    void totalsAndRemarksAtTheEndAreAFooterButACutRowIsNot() {
        SampleGuess guess = guess("id,town,n\n1,Leeds,2\n2,Porto,3\nTotal,,5\nPrinted today\n");
        assertThat(guess.footer()).isEqualTo(2);
        assertThat(guess.columns().get(0).type()).isEqualTo(ColumnType.BIGINT);
        assertThat(guess("id,town,n\n1,Leeds,2\n2,Por").footer()).isZero();
    }

    @Test
    void everyColumnGetsANameOfItsOwn() {
        assertThat(guess(",Price $,Price %,price 2,#," + "é".repeat(40) + "\n").columns())
                .map(Column::name)
                .containsExactly("price", "price_3", "price_2", "column_5", "é".repeat(31));
    }

    private SampleGuess guess(String content) {
        return SampleGuess.of(file(folder, content).path());
    }
}
