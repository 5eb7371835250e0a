package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectionsTest {
    private final MemberTable table = new MemberTable("team:2").after("Jan: red", "Feb: rde");

    @Test
    void aRowForTheSameTimeReplacesTheEarlierOneUnderItsKey() {
        table.after("Feb: blue");

        assertThat(table.rows()).containsExactly("key 1 | Jan to Feb | red", "key 2 | Feb on | blue");
    }

    @Test
    void aVersionThatIsNoLongerNeededStaysAsAnEmptyInterval() {
        table.after("Feb: red");

        assertThat(table.rows()).containsExactly("key 1 | Jan on | red", "key 2 | Feb to Feb | rde");
    }

    @Test
    void anEmptyIntervalGivesItsKeyToTheSameVersionIfThatComesBack() {
        table.after("Feb: red", "Feb: rde");

        assertThat(table.rows()).containsExactly("key 1 | Jan to Feb | red", "key 2 | Feb on | rde");
    }

    @Test
    void severalCorrectionsWithinOneDaySealNothingInATableThatIsDatedByDay() {
        List<String> files =
                List.of("Jan 1 0h: a x", "Jan 1 16h: a y", "Jan 1 8h: b y", "Jan 1 16h: b x", "Jan 1 0h: b x");
        MemberTable byDay =
                new MemberTable("grade:2 batch:none").datedByDay(true).after(files);

        assertThat(byDay.versions()).containsExactly("Jan on | b x");
    }

    @Test
    void aSightingKeepsItsMeaningWhenTheRowBeforeItIsCorrected() {
        table.after("Mar: rde", "Feb: blue");

        assertThat(table.versions()).containsExactly("Jan to Feb | red", "Feb to Mar | blue", "Mar on | rde");
    }

    @Test
    void aType0ValueCanBeCorrectedAtItsOwnTime() {
        MemberTable births = new MemberTable("born:0").after("Jan: Ary");

        assertThat(births.load("Jan: Ayr")).isEqualTo("type1");
        assertThat(births.versions()).containsExactly("Jan on | Ayr");
    }

    @Test
    void aCorrectionKeepsTheValuesOfColumnsThatItLacks() {
        MemberTable two = new MemberTable("grade:2 team:2").after("Jan: junoir red", "Jan: junior -");

        assertThat(two.rows()).containsExactly("key 1 | Jan on | junior red");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            Feb: blue; unchanged; Jan to Feb | red, Feb on | rde
            Apr: blue; unchanged; Jan to Feb | red, Feb on | rde
            Mar: blue; type2;     Jan to Feb | red, Feb to Mar | rde, Mar to Apr | blue, Apr on | rde
            """)
    void aRepairedFileGivesWayOnlyToRowsForTheSameTime(String row, String count, String versions) {
        table.after("Apr: rde");

        assertThat(table.loadRepaired(row)).isEqualTo(count);
        assertThat(String.join(", ", table.versions())).isEqualTo(versions);
    }
}
