package dev.dimload.source.delimited;

import static dev.dimload.source.Sources.USUAL;
import static dev.dimload.source.Sources.file;
import static dev.dimload.source.Sources.gzip;
import static dev.dimload.source.Sources.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.feed.TextFormat;
import dev.dimload.problem.Refusal;
import dev.dimload.route.RowFormats;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.Sources;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedTextTest {
    private final Path folder;

    DelimitedTextTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void aRouteGetsRowsThatOutliveItsExchange() throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(camel, routes -> routes.from("direct:csv").unmarshal(new RowFormats()));
            camel.start();
            SourceFile file = file(folder, "Title\nid;name\n" + "1;\"a\nb\"\n".repeat(5000), "id", "name");
            Rows rows = camel.createProducerTemplate().requestBody("direct:csv", file, Rows.class);
            assertThat(read(rows)).hasSize(5000).startsWith("3: 1|a\nb").endsWith("10001: 1|a\nb");
            assertThat(rows.bytesRead()).isEqualTo(file.size());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,full_name\n1,Noé\n",
                "id,full_name\n1,Noé",
                "\uFEFF\"id\",full_name\r\n1,Noé\r\n\r\n",
                "id,full_name\r1,Noé\r",
                "id,full_name\r\r\n1,Noé\r\r\n\u001A",
                "sep=;\nID;Full Name;\n1;Noé;\n;;;;\n",
                "sep=~\r\nid~FullName\r\n1~Noé\r\n",
                "id\tfull_name\n1\t Noé \n",
                "id|full_name||\n1|Noé\n",
                "id,full_name\n1,Noé,,\n \u00A0\n",
                "id, \"full_name\"\n1, \"Noé\" \n",
                "Accounts, all regions\nExported 2024-02-01\n\nid,full_name\n   \n1,Noé\n",
                "\"Q1\" report\n\"unclosed\nid,full_name\n1,Noé\n",
                "id,\"full\nname\"\n1,Noé\n",
            })
    void everyUsualWayToSaveATableGivesTheSameRow(String content) {
        assertThat(read(file(folder, content, "id", "full_name")))
                .singleElement()
                .asString()
                .endsWith(": 1|Noé");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkDecidesTheEncodingWhateverTheSetting(String charset) {
        byte[] bytes = "\uFEFFid\tname\r\n1\tNoé\r\n".getBytes(Charset.forName(charset));
        assertThat(read(file(folder, bytes, encoded(ISO_8859_1), "id", "name"))).containsExactly("2: 1|Noé");
    }

    @Test
    void bytesThatDoNotDecodeFailTheFileUntilTheEncodingIsSet() {
        byte[] bytes = ("id,name\r\n" + "1,plain\r\n".repeat(100_000) + "2,Noé\r\n").getBytes(ISO_8859_1);
        assertRefused(
                file(folder, bytes, USUAL, "id"), "line 100002 has bytes that are not UTF-8; set source.encoding");
        assertThat(read(file(folder, bytes, encoded(ISO_8859_1), "id"))).endsWith("100002: 2|Noé");
    }

    @Test
    void utf16WithoutAMarkIsNotGuessed() {
        byte[] bytes = "id,name\n1,a\n".getBytes(UTF_16LE);
        assertRefused(file(folder, bytes, USUAL, "id"), "set source.encoding to UTF-16LE or UTF-16BE");
        assertThat(read(file(folder, bytes, encoded(UTF_16LE), "id"))).containsExactly("2: 1|a");
        byte[] accented = "id,name\n1,Noé\n".getBytes(UTF_16LE);
        assertRefused(file(folder, accented, USUAL, "id"), "set source.encoding to UTF-16LE or UTF-16BE");
    }

    @Test
    void aGzipIsKnownByItsContentAndReadToItsLastMember() throws IOException {
        byte[] first = gzip("\uFEFFid,name\n1,a\n");
        byte[] second = gzip("2,b\n");
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        assertThat(read(file(folder, both, USUAL, "id"))).containsExactly("2: 1|a", "3: 2|b");
        assertRefused(file(folder, Arrays.copyOf(first, first.length - 4), USUAL, "id"), "damaged or cut short");
    }

    @Test
    void aWorkbookIsNamedAsOne() {
        assertRefused(file(folder, "PK\3\4\24\0", "id"), "the file is an Excel workbook (.xlsx) or a zip archive");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "\n \n", "sep=;\n;;\n"})
    void aFileWithoutAHeaderIsEmpty(String content) {
        assertRefused(file(folder, content, "id"), "the file is empty");
    }

    @Test
    void aHeaderAloneHasNoRows() {
        assertThat(read(file(folder, "id,name", "id"))).isEmpty();
    }

    @Test
    void linesAreNumberedAsInAnEditor() {
        assertThat(read(file(folder, "Title\r\n\r\nid,a\r\n1,\"x\r\ny\"\r\n\r\n2,x\u0085y\r3,5\" nail", "id")))
                .containsExactly("4: 1|x\r\ny", "7: 2|x\u0085y", "8: 3|5\" nail");
    }

    @Test
    void misshapenRowsAreBadButKeepTheirPlace() {
        assertThat(read(file(folder, "id,a,b\nA,1\nB,Acme, Inc,1\n\uFEFFID,A, b\nC,,\n", "id")))
                .containsExactly(
                        "2! has 2 cells, but the header has 3",
                        "3! has 4 cells, but the header has 3, so \"1\" has no column; "
                                + "a value that holds the separator needs quotes",
                        "4! repeats the header",
                        "5: C||");
    }

    @Test
    void aShortRowStillShowsItsKey() {
        try (Rows rows = Sources.open(file(folder, "id,a,b\nA\n", "id"))) {
            assertThat(rows.next().cells()).containsExactly("A", null, null);
        }
    }

    @Test
    void brokenQuotingFailsTheFileAtTheLineWhereItsRowStarts() {
        assertRefused(file(folder, "T\nid,a\nA,1\nB,\"2\"x\n", "id"), "line 4 has broken quoting: text follows");
        assertRefused(
                file(folder, "id,a\nB,\"2\nC,3\n", "id"), "line 2 has broken quoting: a quote is opened and never");
    }

    @Test
    void aFileOfOneColumnIsSplitByCommasOnly() {
        assertThat(read(file(folder, "name\na;b\n\nc,d\n", "name")))
                .satisfiesExactly(
                        first -> assertThat(first).isEqualTo("2: a;b"),
                        second ->
                                assertThat(second).startsWith("4! has 2 cells").contains("source.delimiter"));
        assertThat(read(file(folder, "name;\na;\n", "name"))).containsExactly("2: a");
    }

    @Test
    void aFooterIsLeftOutAndBlankRowsAreNoPartOfIt() {
        byte[] bytes = "id,n\nA,1\nTotal,1\n\nPrinted today\n\n".getBytes(UTF_8);
        assertThat(read(file(folder, bytes, new TextFormat(null, List.of(), 2, null), "id")))
                .containsExactly("2: A|1");
        assertRefused(file(folder, bytes, new TextFormat(null, List.of(), 9, null), "id"), "line 2", "source.footer");
        assertThat(read(file(folder, bytes, USUAL, "id"))).last().asString().contains("set source.footer to 2");
    }

    @Test
    void remarksThatASpreadsheetPaddedDoNotHideTheTotalsAboveThem() {
        String content = "id,land,n\nA,UK,1\nB,US,2\nTotal,,3\n,,\nPrinted by Ann,,\n,,Page 1 of 1\n";
        assertThat(read(file(folder, content, "id")))
                .containsExactly(
                        "2: A|UK|1",
                        "3: B|US|2",
                        "4! is a totals row; set source.footer to 3 to leave it out",
                        "6! is a remark below the totals row; set source.footer to 3 to leave it out");
        assertThat(Sources.guess(file(folder, content).path()).text().footer()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Total,,3.50", "TOTAL,,", ",Total,3.5", "Grand Total,-,9", "Total:,1,1", "Total,2,9", "Sum"})
    void aTotalsRowIsBad(String last) {
        assertThat(read(file(folder, "id,land,n\nA,UK,1.25\nB,US,2.25\n" + last + "\n\n", "id")))
                .endsWith("4! is a totals row; set source.footer to 1 to leave it out");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,land,n\nA,UK,3\nTotal,FR,3",
                "id,n\nA,1\nB,2\nTotal,7",
                "id\nShell\nTotal",
                "id,n\nA,1\nTotal,1\nB,2",
                "id,n\nA,1\nTotal,7\nB,",
                "id,a,n\nA,,1\nTotal,,5"
            })
    void aMemberCalledTotalIsKept(String content) {
        assertThat(read(file(folder, content, "id"))).noneMatch(row -> row.contains("!"));
    }

    @Test
    void whatASenderAddsAfterTheFileWasTakenIsNotRead() throws IOException {
        SourceFile file = file(folder, "id\n1\n", "id");
        Files.writeString(file.path(), "2\n", StandardOpenOption.APPEND);
        assertThat(read(file)).containsExactly("2: 1");
        Files.writeString(file.path(), "id\n");
        assertRefused(file, "the file shrank while it was read");
        Files.delete(file.path());
        assertRefused(file, "the file cannot be read");
    }

    private static TextFormat encoded(Charset charset) {
        return new TextFormat(null, List.of(), 0, charset);
    }

    static void assertRefused(SourceFile file, String... words) {
        assertThatThrownBy(() -> read(file)).isInstanceOf(Refusal.class).hasMessageContainingAll(words);
    }
}
