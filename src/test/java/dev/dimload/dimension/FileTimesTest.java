package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a file takes effect. */
class FileTimesTest extends WithHome {
    private static final String CARD = "key: id\ncolumns: {id: {}, tier: {}}\nsource: {settle: 0}\n";
    private static final String BY_ROWS = CARD + "snapshot: true\neffective: {column: at}";
    private static final String CURRENT = "select id, tier from card where is_current order by 1";

    @Test
    void theOutputAndTheJsonSayWhichTimeWasUsedAndWhy() {
        home.feed("card", CARD + "timezone: Asia/Tokyo");

        TestHome.Result named = home.load("card", "c_31-03-2024.csv", "id,tier\nA,1\n");
        assertThat(named.out()).contains("\"effective_at\":\"2024-03-30T15:00:00Z\",\"dated_by\":\"name\"");
        assertThat(named.err()).contains("dated 2024-03-30T15:00:00Z, by the file's name");
        assertThat(home.load("card", "c.csv", "id,tier\nA,2\n", "--as-of", "2024-04-01")
                        .out())
                .contains("\"dated_by\":\"as_of\"");
        assertThat(home.load("card", "d.csv", "id,tier\nA,3\n").err()).contains("by its arrival");
    }

    @Test
    void aNameWithOnlyADateFollowsThatDaysUndatedFiles() {
        // A zone in which it is now about noon, so that the day cannot end during the test.
        ZoneOffset zone = ZoneOffset.ofHours(12 - LocalTime.now(ZoneOffset.UTC).getHour());
        home.feed("card", CARD + "timezone: '" + zone + "'");
        String today = "card_" + LocalDate.now(zone);
        home.load("card", "card.csv", "id,tier\nA,old\n");

        home.load("card", today + ".csv", "id,tier\nA,wrong\n");
        home.load("card", today + " (1).csv", "id,tier\nA,new\n");

        assertThat(home.rows("select tier, is_current from card order by valid_from"))
                .containsExactly("old|f", "new|t");
    }

    @Test
    void aPatternDecidesANameWithTwoReadings() {
        home.feed("card", CARD);
        assertFails(home.tryLoad("card", "c_01-04-2024.csv", "id,tier\nA,april\n"), "effective: {pattern: dd-MM-yyyy}");
        home.feed("card", CARD + "effective: {pattern: dd-MM-yyyy}");

        home.load("card", "c_01-04-2024_0060.csv", "id,tier\nA,april\n");

        assertThat(home.history("card", "id, tier")).containsExactly("A|april|2024-04-01|-|t");
    }

    @Test
    void waitingFilesOfOneDateLoadAsTheyWereWrittenUnlessTheyAreNumbered() throws IOException {
        home.feed("card", CARD);
        List<String> written = List.of(
                "c_15-04-2024.csv",
                "c_2024-03-01.csv",
                "c_2024-03-01 (1).csv",
                "c_2024-03-02_morning.csv",
                "c_2024-03-02_evening.csv",
                "c_2024-03-03_v10.csv",
                "c_2024-03-03_v9.csv",
                "c_31-03-2024.csv",
                "z.csv",
                "y.csv");
        for (int i = 0; i < written.size(); i++) {
            Files.setLastModifiedTime(
                    home.write("inbox/card/" + written.get(i), "id,tier\nA," + i + "\n"),
                    FileTime.fromMillis(1000L * (i + 1)));
        }

        assertThat(home.run("run", "--once").exit()).isZero();

        assertThat(home.rows("select name from dimload.load order by id"))
                .containsExactly(
                        "c_2024-03-01.csv",
                        "c_2024-03-01 (1).csv",
                        "c_2024-03-02_morning.csv",
                        "c_2024-03-02_evening.csv",
                        "c_2024-03-03_v9.csv",
                        "c_2024-03-03_v10.csv",
                        "c_31-03-2024.csv",
                        "c_15-04-2024.csv",
                        "y.csv",
                        "z.csv");
    }

    @ParameterizedTest
    @CsvSource({"2024-01-10, 1", "2023-12-01, 1", "2024-01-10, 2500"})
    void aSnapshotsChangeUnderAnOldTimeStartsAVersionAtTheFilesTime(String time, int members) {
        home.feed("card", BY_ROWS);
        BiFunction<String, String, String> file =
                (tier, at) -> numbered("id,tier,at", 1, members, n -> n + "," + tier + "," + at);
        home.load("card", "2024-02-01.csv", file.apply("red", "2024-01-10"));

        assertThat(home.load("card", "2024-03-01.csv", file.apply("blue", time)).counts())
                .contains("type2=" + members);
        assertThat(home.load("card", "2024-04-01.csv", file.apply("blue", time)).counts())
                .contains("unchanged=" + members);
        home.load("card", "2024-05-01.csv", file.apply("red", "2024-01-10"));
        home.load("card", "2024-06-01.csv", file.apply("green", "2024-05-20"));

        assertThat(
                        home.rows(
                                "select tier, valid_from::date, valid_to::date, count(*) from card group by 1, 2, 3 order by 2"))
                .containsExactly(
                        "red|2024-01-10|2024-03-01|" + members, "blue|2024-03-01|2024-05-01|" + members,
                        "red|2024-05-01|2024-05-20|" + members, "green|2024-05-20|-|" + members);
    }

    @Test
    void aSecondPartOfASnapshotFailsButACorrectedOneLoads() {
        home.feed("card", CARD + "snapshot: true");
        home.load("card", "2024-01-01_part1.csv", "id,tier\nA,1\nB,1\n");

        assertFails(
                home.tryLoad("card", "2024-01-01_part2.csv", "id,tier\nC,1\nD,1\n"), "another part", "Join the parts");
        assertThat(home.rows(CURRENT)).containsExactly("A|1", "B|1");
        home.load("card", "2024-01-01_mended.csv", "id,tier\nB,2\nC,1\n");
        home.load("card", "2024-01-02.csv", "id,tier\nD,1\n");
        assertThat(home.rows(CURRENT)).containsExactly("D|1");
    }

    @Test
    void aFileThatStopsInAValueFailsOnceItsSenderHasAlwaysEndedItsLines() {
        home.feed("card", CARD);
        home.load("card", "0.csv", "id,tier\nA,0");
        IntStream.rangeClosed(1, 4).forEach(n -> home.load("card", n + ".csv", "id,tier\r\nA," + n + "\r\n"));
        assertThat(home.tryLoad("card", "early.csv", "id,tier\r\nA,98", "--dry-run")
                        .exit())
                .isZero();
        home.load("card", "5.csv", "id,tier\r\nA,98750\r\n");

        assertFails(home.tryLoad("card", "cut.csv", "id,tier\r\nA,98"), "line 2", "98", "add the line end", "--force");
        assertThat(home.tryLoad("card", "quoted.csv", "id,tier\r\nA,\"98\"", "--dry-run")
                        .exit())
                .isZero();
        home.load("card", "cut.csv", "id,tier\r\nA,98", "--force");
        assertThat(home.rows(CURRENT)).containsExactly("A|98");
    }
}
