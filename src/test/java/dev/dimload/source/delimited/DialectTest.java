package dev.dimload.source.delimited;

import static dev.dimload.source.Sources.USUAL;
import static dev.dimload.source.Sources.read;
import static dev.dimload.source.delimited.DelimitedTextTest.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.feed.TextFormat;
import dev.dimload.feed.TextFormat.Quoting;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.Sources;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest {
    private final Path folder;

    DialectTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void aLongerDelimiterIsFoundWhereverABufferEnds() {
        String content = "id~|~title\n" + "1~|~a|b~c\n22~|~a|b~c\n".repeat(20_000);
        List<String> rows = read(file(content, USUAL.withDelimiter("~|~")));
        assertThat(rows)
                .hasSize(40_000)
                .allMatch(row -> row.matches("\\d+: (1|22)\\|a\\|b~c"))
                .endsWith("40001: 22|a|b~c");
    }

    @Test
    void leftoverSignsNameTheSettingThatExplainsThem() {
        assertRefused(file("id~|~title\n1~|~Cup\n", USUAL), "set source.delimiter to \"~|~\"");
        assertRefused(file("id~|title\n1~|Cup\n", USUAL), "set source.delimiter to \"~|\"");
        assertRefused(file("1~|~Cup\n", listing("id", "title")), "set source.delimiter to \"~|~\"");
        assertRefused(file("'id','title'\n1,'Cup'\n", USUAL), "set source.quote to \"'\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[id],[title]\n1,Cup\n",
                "'id','title'\n1,Cup\n",
                "id#,title\n1#,Cup\n",
                "id,$\n1,$5\n",
                "id*,*n*\n1,2\n"
            })
    void signsThatOnlyMarkNamesOrUnitsAreNoLeftovers(String content) {
        assertThat(read(file(content, USUAL))).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id\ta\tb\n1\t\"Cup\tA\n2\tLamp\tB\n3\tPipe 12\"\tC\n",
                "id\ta\tb\n1\t\"Cup\tA\n2\tLamp\tB\n3\tPipe\t12\"\n",
                "id,a\n1,\"Cup\n2,Lamp\n3,Pipe 12\"\n"
            })
    void strayQuotesDoNotSwallowRows(String content) {
        assertRefused(file(content, USUAL), "line 2", "source.quote");
        assertThat(read(file(content, USUAL.withQuoting(Quoting.NONE)))).hasSize(3);
        assertThat(read(file(content, USUAL.withQuoting(Quoting.by('"'))))).hasSize(1);
        assertThat(Sources.guess(file(content, USUAL).path()).text().quoting()).isEqualTo(Quoting.NONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id\ta\tb\n1\t\"two\nlines\"\tC\n",
                "id,a\n1,\"1 Main St\nLeeds, UK\"\n",
                "id,a\n1,\"Main St\nLeeds,UK\"\n",
                "id,a,b\n1,\"Smith, Ann\nLeeds, UK\",x\n"
            })
    void aQuotedCellMayHaveSeveralLines(String content) {
        assertThat(read(file(content, USUAL))).singleElement().asString().startsWith("2: ");
    }

    @Test
    void aFileMayHaveItsOwnHeaderWhereTheFeedListsTheNames() {
        TextFormat format = listing("id", "amount", "side");
        assertThat(read(file("ID,Amount,\nA,5,CR\n", format))).containsExactly("2: A|5|CR");
        assertThat(read(file("Payments\nID;Amount\nA;5;CR\n", format))).containsExactly("3: A|5|CR");
        assertThat(read(file("A,5,side\nB,6,CR\n", format))).hasSize(2);
        assertRefused(file("amount,id,side\n5,A,CR\n", format), "line 1 looks like a header", "source.header");
        assertRefused(file("id,amt,dc\nA,5,CR\n", format), "line 1 looks like a header");
    }

    @Test
    void aValueUnderAnUnnamedLastColumnIsNotedUnlessASeparatorPushedItThere() {
        Rows rows = Sources.open(file("id,a,\nA,5,CR\nB,6\nC,Acme, Inc,\n", USUAL));
        assertThat(read(rows)).map(row -> row.substring(0, 2)).containsExactly("2:", "3:", "4!");
        assertThat(rows.notes()).singleElement().asString().contains("column_3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"~|~", "^|^", "|~|", "#;#", "~|"})
    void aLongerDelimiterIsNamedByTheRefusalAndFoundInASample(String delimiter) {
        String content = "id/a/b\n1/x, y/2\n2//3\n".replace("/", delimiter);
        assertRefused(file(content, USUAL), "set source.delimiter to \"" + delimiter + "\"");
        assertThat(guessed(content)).isEqualTo(USUAL.withDelimiter(delimiter));
    }

    @Test
    void aQuoteAroundEveryCellIsNoPartOfTheDelimiter() {
        assertThat(guessed("^id^|^a^\n^1^|^b^\n"))
                .isEqualTo(USUAL.withDelimiter("|").withQuoting(Quoting.by('^')));
    }

    @Test
    void aSampleShowsItsDialect() {
        assertThat(guessed("id~|~a\n1~|~b, c\n")).isEqualTo(USUAL.withDelimiter("~|~"));
        assertThat(guessed("id||a\n1||b\n2||c|d\n3||e\n4||f\n").delimiter()).isEqualTo("||");
        assertThat(guessed("id::a\n1::b\n")).isEqualTo(USUAL.withDelimiter("::"));
        assertThat(guessed("'id';'a'\n'1';'b; c'\n"))
                .isEqualTo(USUAL.withDelimiter(";").withQuoting(Quoting.by('\'')));
        assertThat(guessed("id,a\n1,\"12\\\" long\"\n").quoting()).isEqualTo(Quoting.USUAL.withEscape('\\'));
        assertThat(guessed("id\ta\n1\t\\N\n2\tb\\\\c\n").quoting()).isEqualTo(Quoting.NONE.withEscape('\\'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,a\n1,C:\\temp\\new\n",
                "id,a\n1,\\\\host\\share\n",
                "id,a\n1,5\" nail\n",
                "id,a\n1,O'Neil\n2,'tis\n"
            })
    void backslashesAndQuotesInOrdinaryTextMakeNoDialect(String content) {
        assertThat(guessed(content)).isEqualTo(USUAL);
    }

    private TextFormat guessed(String content) {
        return Sources.guess(file(content, USUAL).path()).text();
    }

    private static TextFormat listing(String... names) {
        return new TextFormat(null, List.of(names), 0, null);
    }

    private SourceFile file(String content, TextFormat format) {
        return Sources.file(folder, content.getBytes(UTF_8), format, "id");
    }
}
