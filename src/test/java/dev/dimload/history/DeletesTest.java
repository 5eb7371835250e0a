package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeletesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            Jan: red, Feb: deleted;               Jan to Feb | red
            Jan: red, Feb: deleted, Mar: deleted; Jan to Feb | red
            Jan: red, Feb: deleted, Mar: red;     Jan to Feb | red, Mar on | red
            Jan: red, Mar: red, Feb: deleted;     Jan to Feb | red, Mar on | red
            Feb: deleted, Jan: red;               Jan to Feb | red
            Jan: red, Feb: deleted, Feb: red;     Jan on | red
            Jan: red, Jan: deleted;               ''
            """)
    void aDeletionClosesTheVersionOfItsTimeAndOpensNone(String files, String versions) {
        MemberTable table = new MemberTable("team:2").after(files.split(", "));

        assertThat(String.join(", ", table.versions())).isEqualTo(versions);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            Jan: red, Feb: unlisted;                          Jan to Feb | red
            Jan: red, Feb: unlisted, Mar: red;                Jan to Feb | red, Mar on | red
            Jan: unlisted, Mar: unlisted, Feb: red;           Feb to Mar | red
            Jan: red, Mar: red, Feb: unlisted;                Jan to Feb | red, Mar on | red
            Jan: red, Feb: unlisted, Apr: unlisted, Mar: red; Jan to Feb | red, Mar to Apr | red
            """)
    void aSnapshotDeletesAMemberThatItDoesNotList(String snapshots, String versions) {
        MemberTable table = new MemberTable("team:2").fedBySnapshots().after(snapshots.split(", "));

        assertThat(String.join(", ", table.versions())).isEqualTo(versions);
    }

    @Test
    void aMemberIsRetiredOnlyOnce() {
        MemberTable table = new MemberTable("team:2").fedBySnapshots().after("Jan: red", "Feb: unlisted");

        assertThat(table.load("Mar: unlisted")).isEqualTo("unchanged");
        assertThat(table.journal()).containsExactly("Feb");
    }
}
