package dev.dimload.source.delimited;

import static dev.dimload.source.Sources.file;
import static dev.dimload.source.Sources.read;
import static dev.dimload.source.Sources.wanted;
import static dev.dimload.source.delimited.DelimitedTextTest.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.feed.TextFormat;
import dev.dimload.source.Header;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.Sources;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeaderTest {
    private final Path folder;

    HeaderTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void namesMatchInAnyOrderAndSpellingAndTheFirstAliasWins() {
        String[] names = {"customer_id", "name/company/firm", "town?"};
        Header header = header(",Firm,Company,Customer-ID,Remark,,\n", names);
        assertThat(wanted(names).stream().map(header::positionOf)).containsExactly(3, 2, -1);
        assertThat(header.unknown(wanted(names))).containsExactly("Firm", "Remark");
    }

    @Test
    void aMissingColumnIsNamedWithWhatWasFound() {
        assertRefused(
                file(folder, "Title\nid,e-mial\n", "id", "email"),
                "the header on line 2 lacks the column \"email\" (it has \"id\", \"e-mial\")");
        assertRefused(file(folder, "id,towns\n", "id", "town"), "if \"towns\" is meant, name it in the column's from");
        assertRefused(file(folder, "id\n", "id", "town"), "set optional: true");
    }

    @Test
    void aMissingHeaderComesWithItsLikelyCause() {
        assertRefused(file(folder, "1,Leeds\n", "id", "town"), "line 1 is \"1,Leeds\"", "source.header");
        assertRefused(file(folder, "id~town\n1~Leeds\n", "id", "town"), "set source.delimiter to \"~\"");
        assertRefused(file(folder, "id§town\n", "id", "town"), "set source.delimiter");
        assertRefused(withFormat("id;town\n", ",", List.of()), "set source.delimiter to \";\"");
    }

    @Test
    void aNameThatOccursTwiceFailsTheFile() {
        assertRefused(file(folder, "id,a,b,A\n", "id", "a"), "twice: \"a\" in column 2 and \"A\" in column 4");
        assertRefused(file(folder, "id,Full Name,full_name\n", "id"), "has a name twice");
    }

    @Test
    void punctuationTellsColumnsApartWhereItHasTo() {
        String content = "id,Price $,Price %\n";
        assertThat(header(content, "id").names()).hasSize(3);
        assertThat(header(content, "price %").positionOf(wanted("price %").get(0)))
                .isEqualTo(2);
        assertRefused(file(folder, content, "price"), "\"Price $\" and \"Price %\", and either could be \"price\"");
        assertRefused(file(folder, "id,Price $\n", "id", "Price %"), "lacks the column \"Price %\"");
    }

    @Test
    void dataAboveTheHeaderIsNotTakenForTitles() {
        assertRefused(file(folder, "1,Leeds\nid,town\n2,Porto\n", "id"), "line 1 looks like data");
        assertRefused(file(folder, "A,x,1\nB,y,2\nid,town,n\n", "id"), "is above the header on line 3");
        assertRefused(file(folder, "A,x\nB,y\nC,z\nid,town\nz,z\n", "id"), "is above the header on line 4");
        assertThat(read(file(folder, "By:,Al\nFor:,Bo\nOn:,Monday\nid,town\nA,Leeds\n", "id")))
                .hasSize(1);
        assertThat(read(file(folder, "Exported,2024-02-01\nid,day\nA,2024-01-01\n", "id")))
                .hasSize(1);
        assertThat(read(file(folder, "Who,Where,What\nid,town,n\n1,Leeds,5\n", "id")))
                .hasSize(1);
    }

    @Test
    void aFileWithoutAHeaderTakesItsNamesFromTheFeed() {
        List<String> names = List.of("id", "town");
        assertThat(read(withFormat("1|Leeds\n\n2|a,b\n", null, names))).containsExactly("1: 1|Leeds", "3: 2|a,b");
        assertThat(read(withFormat("sep=;\n1;12,5\n", null, names))).containsExactly("2: 1|12,5");
        assertThat(read(withFormat("id,town\n", null, names))).isEmpty();
        assertThat(read(withFormat("", null, names))).isEmpty();
        assertRefused(withFormat("1;12,5\n", null, names), "by \",\" or by \";\"; set source.delimiter");
        assertRefused(withFormat("1,2,3\n", null, names), "no usual separator gives the 2 columns");
        assertRefused(withFormat("1,2\n", null, List.of("id", "x")), "source.header lacks the column \"town\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,town,n\n1,Leeds,5\n",
                "id,town,n\n",
                "id;town;n\n1;Leeds;12,5\n2;Porto;7,5\n",
                "id,town,n\n1,a|b|c|d,5\n2,e|f|g|h,6\n",
                "id,town,n\n1,Leeds\n2,Porto,5,\n3,Faro,6,\n",
                "Accounts, all regions\n\nid;town;n\n1;Leeds;12,5\n2;Porto;7,5\n",
                "Accounts,,\nid,town,n\n1,Leeds,5\nTotal\n",
                "Report for,March\nid,town,n\n1,Leeds,5\n",
                "Accounts\nid\ttown\tn\n",
            })
    void withNoNamesToGoByTheHeaderIsFoundByItsShape(String content) {
        assertThat(header(content).names()).containsExactly("id", "town", "n");
    }

    @Test
    void oneColumnHasAShapeToo() {
        assertThat(header("name\nAcme\nSmith, J\nBolt\n").names()).containsExactly("name");
    }

    private Header header(String content, String... wanted) {
        try (Rows rows = Sources.open(file(folder, content, wanted))) {
            return rows.header();
        }
    }

    private SourceFile withFormat(String content, @Nullable String delimiter, List<String> header) {
        return file(folder, content.getBytes(UTF_8), new TextFormat(delimiter, header, 0, null), "id", "town");
    }
}
