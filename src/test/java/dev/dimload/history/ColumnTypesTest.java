package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypesTest {
    @Test
    void twoFilesChangeOneColumnOfEachType() {
        MemberTable table = new MemberTable("born:0 mail:1 desk:1current grade:2 team:3 status:6 batch:none")
                .after("Jan: Ayr a@ 1 junior red trial 7", "Feb: Bath b@ 2 senior blue staff 8");

        assertThat(table.versions())
                .containsExactly(
                        "Jan to Feb | Ayr b@ 1 junior blue(red) trial(staff) 7",
                        "Feb on | Ayr b@ 2 senior blue(red) staff(staff) 8");
    }

    @ParameterizedTest(name = "scd {0}: {1}, then {2}")
    @CsvSource(delimiter = ';', textBlock = """
            0;        a;    b;    unchanged and fixed; Jan on | a
            0;        a;    null; unchanged and fixed; Jan on | a
            0;        null; b;    type1;               Jan on | b
            1;        a;    b;    type1;               Jan on | b
            1;        a;    null; type1;               Jan on | null
            1current; a;    b;    type1;               Jan on | b
            2;        a;    b;    type2;               Jan to Feb | a, Feb on | b
            2;        a;    null; type2;               Jan to Feb | a, Feb on | null
            2;        null; null; unchanged;           Jan on | null
            3;        a;    b;    type3;               Jan on | b(a)
            3;        a;    a;    unchanged;           Jan on | a(null)
            6;        a;    b;    type2;               Jan to Feb | a(b), Feb on | b(b)
            none;     a;    b;    unchanged;           Jan on | a
            """)
    void aColumnTakesAChangeByItsType(String scd, String january, String february, String count, String versions) {
        MemberTable table = new MemberTable("column:" + scd).after("Jan: " + january);

        assertThat(table.load("Feb: " + february)).isEqualTo(count);
        assertThat(String.join(", ", table.versions())).isEqualTo(versions);
    }

    @Test
    void valuesAreComparedByTypeAndKeepTheirStoredSpelling() {
        MemberTable table = new MemberTable("price:2:numeric").after("Jan: 15");

        assertThat(table.load("Feb: 15.00")).isEqualTo("unchanged");
        assertThat(table.versions()).containsExactly("Jan on | 15");
    }

    @Test
    void aPreviousValueShiftsOnlyWhenItsOwnColumnChanges() {
        MemberTable table =
                new MemberTable("grade:2 team:3").after("Jan: junior red", "Feb: junior blue", "Mar: senior blue");

        assertThat(table.versions()).containsExactly("Jan to Mar | junior blue(red)", "Mar on | senior blue(red)");
    }

    @Test
    void aFileWithoutAColumnSaysNothingAboutIt() {
        MemberTable table = new MemberTable("grade:2 team:2").after("Jan: junior red", "Feb: senior -");

        assertThat(table.versions()).containsExactly("Jan to Feb | junior red", "Feb on | senior red");
    }

    @ParameterizedTest(name = "{0} counts as {1}")
    @CsvSource(delimiter = ';', textBlock = """
            deleted;            deleted
            unlisted;           retired
            Bath b@ blue staff; type2 and fixed
            Ayr  b@ blue staff; type2
            Ayr  b@ blue trial; type3
            Ayr  b@ red  trial; type1
            Ayr  a@ red  trial; unchanged
            """)
    void aRowCountsUnderTheFirstCountThatFits(String row, String count) {
        MemberTable table = new MemberTable("born:0 mail:1 team:3 status:2");

        assertThat(table.load("Jan: Ayr a@ red trial")).isEqualTo("new");
        assertThat(table.load("Feb: " + row)).isEqualTo(count);
    }

    @Test
    void eachRowOfAFileIsJudgedAgainstTheOneBefore() {
        assertThat(new MemberTable("team:2").load("Jan: red", "Feb: red", "Mar: blue", "Apr: deleted", "May: blue"))
                .isEqualTo("new, unchanged, type2, deleted, new");
    }
}
