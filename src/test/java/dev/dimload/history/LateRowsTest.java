package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateRowsTest {
    private final MemberTable table = new MemberTable("team:2");

    @Test
    void anUnchangedRowIsSightedAndTakesNoJournalEntry() {
        table.after("Jan: red", "Feb: red", "Mar: red");

        assertThat(table.journal()).isEmpty();
        assertThat(table.rows()).containsExactly("key 1 | Jan on | red");
    }

    @Test
    void aLateRowSplitsTheVersionAtTheNextSighting() {
        table.after("Jan: red", "Mar: red", "Apr: red");

        assertThat(table.load("Feb: blue")).isEqualTo("type2");
        assertThat(table.rows())
                .containsExactly("key 1 | Jan to Feb | red", "key 2 | Feb to Mar | blue", "key 3 | Mar on | red");
        assertThat(table.journal()).containsExactly("Feb", "Mar");
    }

    @Test
    void aSightingRemembersItsOwnUntrackedValues() {
        MemberTable batches = new MemberTable("team:2 batch:none").after("Jan: red 1", "Mar: red 3", "Feb: blue 2");

        assertThat(batches.versions()).containsExactly("Jan to Feb | red 1", "Feb to Mar | blue 2", "Mar on | red 3");
    }

    @Test
    void aLateRowThatEqualsTheNextVersionOnlyMovesItsStart() {
        table.after("Mar: red", "Jan: red");

        assertThat(table.rows()).containsExactly("key 1 | Jan on | red");
    }

    @Test
    void aVersionKeepsItsKeyWhenOneIsPutBeforeIt() {
        table.after("Mar: red", "Jan: blue");

        assertThat(table.rows()).containsExactly("key 1 | Mar on | red", "key 2 | Jan to Mar | blue");
    }

    @Test
    void aLateRowIsJudgedAgainstTheMemberAsItWasThen() {
        table.after("Jan: red", "Apr: blue");

        assertThat(table.load("Feb: red")).isEqualTo("unchanged");
        assertThat(table.load("Mar: blue")).isEqualTo("type2");
        assertThat(table.rows()).containsExactly("key 1 | Jan to Mar | red", "key 2 | Mar on | blue");
    }

    @ParameterizedTest(name = "scd {0}")
    @CsvSource(delimiter = ';', textBlock = """
            0; Jan on | early
            1; Jan on | later
            3; Jan on | later(early)
            6; Jan to Mar | early(later), Mar on | later(later)
            """)
    void aLateValueTakesThePlaceThatItWouldHaveHadOnTime(String scd, String versions) {
        MemberTable late = new MemberTable("column:" + scd).after("Mar: later", "Jan: early");

        assertThat(String.join(", ", late.versions())).isEqualTo(versions);
    }

    @Test
    void aLateRowDoesNotOverwriteAType1ValueThatALaterRowOnlyRepeated() {
        MemberTable mails = new MemberTable("mail:1").after("Jan: a@", "Mar: a@", "Feb: b@");

        assertThat(mails.versions()).containsExactly("Jan on | a@");
    }
}
