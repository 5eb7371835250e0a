package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SealingTest extends WithHome {
    private static final String CARD = "key: id\ncolumns: {id: {}, mail: {scd: 1}, desk: {}}\n";

    @ParameterizedTest
    @CsvSource({"mar, false, scd", "jan, false, scd", "jan, true, scd", "mar, false, case"})
    void anOlderFileDoesNotOverwriteWhatASealedRowSaid(String march, boolean snapshot, String change) {
        String feed = CARD + "snapshot: '*" + (snapshot ? "03-01*'\n" : "none*'\n");
        home.feed("card", feed);
        home.load("card", "2024-01-01.csv", "id,mail,desk\nA,jan,1\n");
        home.load("card", "2024-03-01.csv", "id,mail,desk\nA," + march + ",1\n");
        home.feed(
                "card",
                change.equals("scd") ? feed.replace("desk: {}", "desk: {scd: 1}") : feed + "key_case: insensitive");

        assertFails(home.tryLoad("card", "2024-02-01.csv", "id,mail,desk\nA,feb,1\n"), "sealed up to 2024-03-01");
        home.load("card", "2024-04-01.csv", "id,mail,desk\nB,apr,1\n");
        assertFails(home.tryLoad("card", "2024-02-01.csv", "id,mail,desk\nA,feb,1\n"), "sealed up to 2024-03-01");
        assertThat(home.rows("select mail from card where id = 'A'")).containsExactly(march);
    }

    @Test
    void aMemberThatTheLaterFileLackedStillTakesTheOlderOne() {
        home.feed("card", CARD);
        home.load("card", "2024-01-01.csv", "id,mail,desk\nA,jan,1\nB,jan,1\n");
        home.load("card", "2024-03-01.csv", "id,mail,desk\nA,mar,1\n");
        home.feed("card", CARD.replace("desk: {}", "desk: {scd: 1}"));

        home.load("card", "2024-02-01.csv", "id,mail,desk\nB,feb,2\n");

        assertThat(home.rows("select id, mail, desk from card order by 1")).containsExactly("A|mar|1", "B|feb|2");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9})
    void aType0ColumnThatLeavesAndReturnsKeepsItsFirstValue(int versionsMeanwhile) {
        String born = "{key: id, columns: {id: {}, born: {scd: 0}, job: {}}}";
        home.feed("staff", born);
        home.load("staff", "2024-01-01.csv", "id,born,job\nA,Ayr,0\n");
        home.feed("staff", "{key: id, effective: {column: at}, columns: {id: {}, job: {}}}");
        home.load("staff", "jobs.csv", numbered("id,job,at", 1, versionsMeanwhile, n -> "A," + n + ",2024-02-0" + n));
        home.feed("staff", born);

        assertThat(home.load("staff", "2024-03-01.csv", "id,born,job\nA,Bath," + versionsMeanwhile + "\n")
                        .counts())
                .isEqualTo("read=1 type1=1 fixed=1");
        assertThat(home.rows("select born, count(*) from staff group by 1"))
                .containsExactly("Ayr|" + (versionsMeanwhile + 1));
    }

    @Test
    void aNewColumnThatAlreadyHoldsValuesIsCompared() {
        home.feed("staff", "{key: id, columns: {id: {}}}");
        home.load("staff", "2024-01-01.csv", "id\nA\n");
        home.execute("alter table staff add job text; update staff set job = 'Clerk'");
        home.feed("staff", "{key: id, columns: {id: {}, job: {}}}");

        home.load("staff", "2024-02-01.csv", "id,job\nA,Chief\n");

        assertThat(home.history("staff", "id, job"))
                .containsExactly("A|Clerk|2024-01-01|2024-02-01|f", "A|Chief|2024-02-01|-|t");
    }
}
