package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LateRowsTest extends WithHome {
    private static final String FEED = "{key: id, %s columns: {id: {}, plan: {}, mail: {scd: 1}}}";

    @Test
    void aLateRowCountsAgainstItsOwnTimeAndKeepsTheSurrogateKeys() {
        home.feed("user_plan", FEED.formatted(""));
        home.load("user_plan", "2022-03-01.csv", "id,plan,mail\n1,free,new\n");
        home.load("user_plan", "2022-05-01.csv", "id,plan,mail\n1,paid,new\n");

        assertThat(home.load("user_plan", "2022-01-01.csv", "id,plan,mail\n1,free,old\n")
                        .counts())
                .isEqualTo("read=1 new=1");
        assertThat(home.load("user_plan", "2022-04-01.csv", "id,plan,mail\n1,paid,new\n")
                        .counts())
                .isEqualTo("read=1 type2=1");
        assertThat(home.load("user_plan", "2022-02-01.csv", "id,plan,mail\n1,free,old\n")
                        .counts())
                .isEqualTo("read=1 unchanged=1");

        assertThat(home.history("user_plan", "user_plan_sk, plan, mail"))
                .containsExactly("1|free|new|2022-01-01|2022-04-01|f", "2|paid|new|2022-04-01|-|t");
    }

    @Test
    void aVersionThatACorrectionMakesRedundantStaysAsAnEmptyInterval() {
        home.feed("user_plan", FEED.formatted(""));
        home.load("user_plan", "2022-01-01.csv", "id,plan,mail\n1,free,a\n");
        home.load("user_plan", "2022-02-01.csv", "id,plan,mail\n1,fre,a\n");
        home.load("user_plan", "2022-02-01.csv", "id,plan,mail\n1,free,b\n");

        assertThat(
                        home.rows(
                                "select plan, mail, valid_from::date, valid_to::date, is_current from user_plan order by user_plan_sk"))
                .containsExactly("free|b|2022-01-01|-|t", "fre|b|2022-02-01|2022-02-01|f");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "snapshot: true,", "effective: {column: at},"})
    void aRepairedFileGivesWayToWhatArrivedAfterIt(String settings) {
        home.feed("user_plan", FEED.formatted(settings + "source: {settle: 0s},"));
        String header = "id,plan,mail,at\n";
        home.write("inbox/user_plan/a_2022-01-01.csv", header + "1,free,a,2022-01-01\n");
        home.write("inbox/user_plan/b_2022-01-01.csv", header + "1,paid\n");
        home.write("inbox/user_plan/c_2022-01-01.csv", header + "1,free,a,2022-01-01\n");
        home.run("run", "--once");

        home.write("inbox/user_plan/2_b_2022-01-01.csv", header + "1,paid,a,2022-01-01\n");

        assertThat(home.run("run", "--once", "--json").statuses()).containsExactly("loaded");
        assertThat(home.history("user_plan", "plan")).containsExactly("free|2022-01-01|-|t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "snapshot: true,", "effective: {column: day},", "effective: {column: changed},"})
    void unchangedFilesAddNothingToTheJournal(String settings) {
        home.feed("user_plan", "{key: id, %s columns: {id: {}, born: {scd: 0}, run: {scd: none}}}".formatted(settings));
        for (int day : List.of(1, 2, 5, 6, 3)) {
            home.load(
                    "user_plan",
                    "2022-01-0" + day + ".csv",
                    numbered(
                            "id,born,run,day,changed",
                            1,
                            3000,
                            n -> "%d,x,%s,2022-01-0%d,%s"
                                    .formatted(
                                            n, settings.contains("changed") ? n : day, day, Instant.ofEpochSecond(n))));
        }

        assertThat(home.rows("select count(*) from dimload.journal")).containsExactly("0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileOfManyChunksComesOutTheSameWithOneConnectionOrTwo(boolean onlyOne) {
        home.feed("user_plan", FEED.formatted(""));
        home.load("user_plan", "2022-01-01.csv", numbered("id,plan,mail", 1, 32_000, n -> n + ",free,a"));
        home.load(
                "user_plan",
                "2022-03-01.csv",
                numbered("id,plan,mail", 1, 32_000, n -> n + (n % 4 == 0 ? ",paid,b" : ",free,a")));
        if (onlyOne) {
            // Adding a column locks every other connection out of the table.
            home.feed("user_plan", "{key: id, columns: {id: {}, plan: {}, mail: {scd: 1}, extra: {optional: true}}}");
        }

        assertThat(home.load(
                                "user_plan",
                                "2022-02-01.csv",
                                numbered("id,plan,mail", 1, 32_000, n -> n + (n % 2 == 0 ? ",paid,b" : ",free,a")))
                        .counts())
                .isEqualTo("read=32000 type2=16000 unchanged=16000");
        assertThat(
                        home.rows(
                                "select plan, mail, valid_from::date, is_current, count(*) from user_plan group by 1, 2, 3, 4 order by 1, 2, 3, 4"))
                .containsExactly(
                        "free|a|2022-01-01|f|8000",
                        "free|a|2022-01-01|t|16000",
                        "free|a|2022-03-01|t|8000",
                        "free|b|2022-01-01|f|8000",
                        "paid|a|2022-02-01|f|8000",
                        "paid|b|2022-02-01|t|8000");
    }

    @Test
    void aCorrectionPutsATypeZeroValueRight() {
        home.feed("user_plan", "{key: id, on_fixed_change: fail, columns: {id: {}, born: {scd: 0}}}");
        home.load("user_plan", "2022-01-01.csv", "id,born\n1,1908\n");

        assertThat(home.load("user_plan", "2022-01-01.csv", "id,born\n1,1980\n").counts())
                .isEqualTo("read=1 type1=1");
        assertThat(home.rows("select born from user_plan")).containsExactly("1980");
    }

    @Test
    void aLongHistoryTakesEveryKindOfChange() {
        home.feed("user_plan", FEED.formatted("effective: {column: at}, delete: {column: plan, values: [gone]},"));
        String header = "id,plan,mail,at";
        home.load(
                "user_plan",
                "a.csv",
                numbered(
                        header,
                        0,
                        59,
                        n -> n % 3 + ",p" + n + ",a," + LocalDate.of(2021, 1, 1).plusDays(n)));
        List<String> first = whole("user_plan");

        assertThat(home.load(
                                "user_plan",
                                "b.csv",
                                header + "\n0,new,a,2022-01-01\n1,p58,b,2022-01-01\n2,gone,,2022-01-01\n")
                        .counts())
                .isEqualTo("read=3 deleted=1 type2=1 type1=1");
        home.load("user_plan", "c.csv", header + "\n0,old,z,2020-01-01\n2,back,c,2022-02-01\n");

        assertThat(
                        home.rows(
                                "select id, mail, count(*), count(*) filter (where is_current) from user_plan group by 1, 2 order by 1"))
                .containsExactly("0|a|22|1", "1|b|20|1", "2|c|21|1");
        undo("user_plan");
        undo("user_plan");
        assertThat(whole("user_plan")).isEqualTo(first);
    }

    @Test
    void undoRefusesWhereRowsWereChangedByHandAndALateRowLeavesThemAlone() {
        home.feed("user_plan", FEED.formatted(""));
        home.load("user_plan", "2022-01-01.csv", "id,plan,mail\n1,free,a\n");
        home.load("user_plan", "2022-03-01.csv", "id,plan,mail\n1,paid,a\n");
        home.execute("update user_plan set mail = 'erased'");
        List<String> edited = whole("user_plan");

        assertFails(home.run("undo", "user_plan"), "changed by hand");
        assertFails(home.tryLoad("user_plan", "2022-02-01.csv", "id,plan,mail\n1,trial,a\n"), "sealed");
        assertThat(whole("user_plan")).isEqualTo(edited);
    }

    @Test
    void undoSaysWhatItTookBackAndLetsTheFileLoadAgain() {
        home.feed("user_plan", FEED.formatted(""));
        home.load("user_plan", "2022-01-01.csv", "id,plan,mail\n1,free,a\n");
        home.load("user_plan", "2022-03-01.csv", "id,plan,mail\n1,paid,a\n2,free,b\n");

        assertThat(home.run("undo", "user_plan").out())
                .contains("2022-03-01.csv", "load 2", "2 rows removed, 1 restored");
        assertThat(home.load("user_plan", "2022-03-01.csv", "id,plan,mail\n1,paid,a\n2,free,b\n")
                        .counts())
                .isEqualTo("read=2 new=1 type2=1");
        undo("user_plan");
        undo("user_plan");
        assertFails(home.run("undo", "user_plan"), "no load to undo");
    }
}
