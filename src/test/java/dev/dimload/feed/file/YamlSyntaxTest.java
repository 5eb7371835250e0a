package dev.dimload.feed.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.TableName;
import dev.dimload.history.Scd;
import dev.dimload.value.ColumnType;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlSyntaxTest extends RoutesFolder {
    @Test
    void scalarsStayAsTheyWereWritten() {
        DimensionFeed feed = card("""
                key: null
                delete: {column: on, values: [007, no, 1.10, ~]}
                columns:
                  null:
                  on: null
                """);

        assertThat(feed.key()).containsExactly("null");
        assertThat(feed.columns()).extracting(Column::name).containsExactly("null", "on");
        assertThat(feed.delete()).isEqualTo(new DimensionFeed.DeleteMarker("on", List.of("007", "no", "1.10", "~")));
    }

    @Test
    void nullLeavesASettingAtItsDefault() {
        assertThat(card(CARD + "table: null\nsource: {schedule: ~}\nsystem:\n")).isEqualTo(card(CARD));
    }

    @Test
    void anchorsAndMergesAreExpandedAndAStatedSettingWins() {
        DimensionFeed feed = card(CARD + """
                  a: &one {scd: 1, type: date}
                  b: *one
                  c: {scd: 0, <<: *one}
                  d: {<<: [{scd: none}, *one]}
                """);

        assertThat(feed.columns().subList(1, 5)).extracting(Column::type).containsOnly(ColumnType.DATE);
        assertThat(feed.columns().subList(1, 5))
                .extracting(Column::scd)
                .containsExactly(Scd.TYPE_1, Scd.TYPE_1, Scd.TYPE_0, Scd.NONE);
    }

    @Test
    void hundredsOfColumnsMayShareOneAnchor() {
        String columns =
                IntStream.range(0, 500).mapToObj(n -> "  c" + n + ": *one\n").collect(Collectors.joining());

        assertThat(card(CARD + "  a: &one {scd: 1}\n" + columns).columns()).hasSize(502);
    }

    @Test
    void aNumericTypeNeedsNoQuotesWithinBraces() {
        Column column =
                card(CARD + "  a: {type: numeric(12, 2), scd: 1}").columns().get(1);

        assertThat(column.type().sql()).isEqualTo("numeric(12,2)");
        assertThat(column.scd()).isEqualTo(Scd.TYPE_1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkAndWindowsLineEndsChangeNothing(String encoding) throws IOException {
        DimensionFeed plain = card(CARD);
        Files.writeString(
                folder.resolve("card.yaml"), "\uFEFF" + CARD.replace("\n", "\r\n"), Charset.forName(encoding));

        assertThat(read().named("card")).isEqualTo(plain);
    }

    @Test
    void anotherEncodingIsRefusedAtItsLine() throws IOException {
        Files.writeString(folder.resolve("card.yaml"), CARD + "  caf\u00e9: {}", StandardCharsets.ISO_8859_1);

        assertThat(problems()).isEqualTo("card.yaml, line 4: this is not UTF-8 text. Save the file as UTF-8.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `\ta: {}`                       | this line is indented with a tab
            `  id: {scd: 1}`                | 'id' is already given on line 3.
            `  a: {type:date}`              | put a space after 'type:'.
            `  a: {type: date`              | a bracket or brace opens here and is not closed
            `  a: {from: "x}`               | a quote opens here and is never closed.
            ` a: {}`                        | indent the lines of one section alike
            table: {{env:T}}                | Put the whole value in quotes
            table: {{env:T}}.card           | Put the whole value in quotes
            snapshot: *.csv                 | Put a pattern in quotes
            source: {query: select a, b}    | a comma ends the value of 'query'
            source: {nulls: "\\d"}          | Use single quotes.
            source: &a {nulls: [*a]}        | nested more than 20 deep, or contains itself
            ---                             | a second YAML document starts here.
            """)
    void aSlipInTheYamlIsNamedWithItsLine(String line, String message) {
        assertThat(problemsOfCard(CARD + line + "\n"))
                .startsWith("card.yaml, line 4: ")
                .contains(message);
    }

    @Test
    void aFileWithoutSettingsIsRefused() {
        assertThat(problemsOfCard("# later\n")).contains("the file has no settings");
        assertThat(problemsOfCard("- route: {}\n")).endsWith("Name a Camel route card.camel.yaml.");
    }

    @Test
    void sizeDepthAndAliasesAreLimited() {
        String doubling = IntStream.range(0, 9)
                .mapToObj(n -> "a" + (n + 1) + ": &a" + (n + 1) + " [" + ("*a" + n + ", ").repeat(9) + "]\n")
                .collect(Collectors.joining("", "a0: &a0 [x]\n", ""));

        assertThat(problemsOfCard(doubling)).contains("with its aliases written out the file comes to over 4 MB");
        assertThat(problemsOfCard("a: " + "[".repeat(50_000))).contains("nested more than 20 deep");
        assertThat(problemsOfCard(CARD + "#".repeat(1 << 20))).contains("a feed file may have at most 1 MB");
    }

    @Test
    void theEnvironmentFillsInValuesOnce() {
        env.putAll(Map.of("SCHEMA", "dw", "HEADER", "$1 {{env:SCHEMA}}"));
        DimensionFeed feed = card(CARD + """
                  a: {from: ["{{env:HEADER}}", '\\{{env:HEADER}}']}
                table: "{{env:SCHEMA:public}}.{{env:TABLE:dim_card}}"
                """);

        assertThat(feed.table()).isEqualTo(new TableName("dw", "dim_card"));
        assertThat(feed.columns().get(1).from()).containsExactly("$1 {{env:SCHEMA}}", "{{env:HEADER}}");
    }

    @Test
    void anUnsetVariableIsAProblem() {
        assertThat(problemsOfCard(CARD + "table: '{{env:T}}'"))
                .isEqualTo("card.yaml, line 4: table: the environment variable T is not set."
                        + " Set it, or give a default: {{env:T:VALUE}}.");
        assertThat(problemsOfCard(CARD + "table: '{{env:T}'")).contains("Write it as {{env:NAME}}.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timezone: '{{env:SECRET}}'",
                "timezone: '{{env:UNSET:hunter2}}'",
                "  a: {type: '{{env:SECRET}}'}",
                "source: {date_format: '{{env:SECRET}}', schedule: '{{env:SECRET}} 1 * * *'}",
                "source: {query: q, url: hunter2}",
                "source: {query: q, url: jdbc:x://db?password=a,hunter2}",
                "source: {query: q, url:jdbc:x://db?password=hunter2}",
                "source: {query: q, url: \"jdbc:x://db?password=hunter2}",
                "source: {query: q, url: *hunter2}",
                "source: {encoding: 'postgresql://me:hunter2@db'}",
                "source: postgresql://me:hunter2@db",
                "postgresql://me:hunter2@db: x",
                "password: hunter2"
            })
    void noMessageShowsWhatMayBeAPassword(String line) {
        env.put("SECRET", "hunter2");

        assertThat(problemsOfCard(CARD + line))
                .startsWith("card.yaml, line 4: ")
                .doesNotContain("hunter2");
    }
}
