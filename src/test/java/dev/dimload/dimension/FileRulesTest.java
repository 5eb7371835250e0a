package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileRulesTest extends WithHome {
    private static final String FEED = "{key: id, %s columns: {id: {type: integer}, colour: {type: varchar(6)}}}";

    @Test
    void aBadRowFailsTheFileAndNamesItsPlace() {
        home.feed("paint", FEED.formatted(""));
        home.load("paint", "a.csv", "id,colour\n1,red\n");
        List<String> before = whole("paint");

        assertFails(
                home.tryLoad(
                        "paint",
                        "b.csv",
                        numbered("id,colour", 1, 12_000, n -> n + (n == 11_500 ? ",vermilion" : ",blue"))),
                "b.csv",
                "line 11501",
                "colour",
                "vermilion",
                "max_rejects");
        assertThat(whole("paint")).isEqualTo(before);
        assertThat(home.read("inbox/paint/reports/2_rejected.csv")).contains("11501,11500,colour,vermilion,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "25%"})
    void badRowsUpToTheLimitAreLeftOut(String limit) {
        home.feed("paint", FEED.formatted("max_rejects: " + limit + ","));

        assertThat(home.load("paint", "a.csv", "id,colour\n1,red\nx,red\n3,red\n4,red\n")
                        .counts())
                .isEqualTo("read=4 rejected=1 new=3");
        assertFails(home.tryLoad("paint", "b.csv", "id,colour\n5,red\nx,red\ny,red\n6,red\n"), "2 bad rows");
    }

    @Test
    void aKeyRepeatedFarApartHasOnlyItsLastRow() {
        home.feed("paint", FEED.formatted(""));
        String rows = numbered("id,colour", 1, 30_000, n -> n + ",red");

        assertThat(home.load("paint", "2022-01-01.csv", rows + "2,green\n").counts())
                .isEqualTo("read=30001 duplicate=1 new=30000");
        assertThat(home.load("paint", "2022-02-01.csv", rows + "2,green\n3,blue\n")
                        .counts())
                .isEqualTo("read=30002 duplicate=2 type2=1 unchanged=29999");
        assertThat(home.rows("select colour, is_current, count(*) from paint group by 1, 2 order by 1, 2"))
                .containsExactly("blue|t|1", "green|t|1", "red|f|1", "red|t|29998");
        assertThat(home.read("inbox/paint/reports/1_duplicate.csv")).contains("3,2,,,", "line 30002");
    }

    @Test
    void aDuplicateCanFailTheFile() {
        home.feed("paint", FEED.formatted("on_duplicate: fail,"));

        assertFails(
                home.tryLoad("paint", "a.csv", "id,colour\n1,red\n2,red\n01,blue\n"),
                "line 2",
                "line 4",
                "on_duplicate");
    }

    @Test
    void aResentFileIsSkippedUnlessItWouldPutOldValuesBack() {
        home.feed("paint", FEED.formatted(""));
        home.load("paint", "a.csv", "id,colour\n1,red\n");
        assertThat(home.tryLoad("paint", "a.csv", "id,colour\n1,red\n").statuses())
                .containsExactly("skipped");
        home.load("paint", "b.csv", "id,colour\n2,red\n");
        assertThat(home.tryLoad("paint", "a.csv", "id,colour\n1,red\n").statuses())
                .containsExactly("skipped");
        home.load("paint", "c.csv", "id,colour\n1,blue\n");

        assertFails(home.tryLoad("paint", "a.csv", "id,colour\n1,red\n"), "--again");
        home.load("paint", "a.csv", "id,colour\n1,red\n", "--again");
        assertThat(home.rows("select colour from paint where id = 1 order by valid_from"))
                .containsExactly("red", "blue", "red");
    }

    @Test
    void theSameFileLoadsAgainUnderAnotherDate() {
        home.feed("paint", FEED.formatted(""));
        home.load("paint", "a.csv", "id,colour\n1,red\n", "--as-of", "2022-05-01");
        home.load("paint", "a.csv", "id,colour\n1,red\n", "--as-of", "2022-04-01");

        assertThat(home.history("paint", "id")).containsExactly("1|2022-04-01|-|t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop table paint", "truncate paint restart identity", "delete from paint"})
    void aTableThatIsDroppedOrEmptiedStartsAfresh(String byHand) {
        home.feed("paint", FEED.formatted("snapshot: true,"));
        home.load("paint", "2022-01-01.csv", "id,colour\n1,red\n");
        home.load("paint", "2022-02-01.csv", "id,colour\n1,blue\n");
        home.execute(byHand);

        assertThat(home.load("paint", "2022-01-01.csv", "id,colour\n1,red\n").counts())
                .isEqualTo("read=1 new=1");
        assertThat(home.history("paint", "id, colour")).containsExactly("1|red|2022-01-01|-|t");
    }

    @Test
    void timesAreInTheFeedsZoneAndNotFarAhead() {
        home.feed("paint", FEED.formatted("timezone: America/Lima, effective: filename,"));
        home.load("paint", "p_20220101_0630.csv", "id,colour\n1,red\n");

        assertThat(home.rows("select valid_from from paint")).containsExactly("2022-01-01 11:30:00+00");
        assertFails(home.tryLoad("paint", "p.csv", "id,colour\n1,red\n"), "no date");
        assertFails(
                home.tryLoad("paint", "p_" + LocalDate.now(ZoneOffset.UTC).plusDays(3) + ".csv", "id,colour\n1,red\n"),
                "more than a day ahead");
    }

    @Test
    void aDryRunShowsTheChangesAndKeepsNothing() {
        home.feed("paint", FEED.formatted(""));
        home.load("paint", "a.csv", "id,colour\n1,red\n");
        List<String> before = whole("paint");

        TestHome.Result result = home.run(
                "load",
                "paint",
                home.write("b.csv", "id,colour\n1,blue\n2,red\n").toString(),
                "--dry-run");

        assertThat(result.out()).contains("2 read: 1 new, 1 type2").containsPattern("type2 +1 +colour +red +blue");
        assertThat(whole("paint")).isEqualTo(before);
        assertThat(home.rows("select name from dimload.load")).containsExactly("a.csv");
    }
}
