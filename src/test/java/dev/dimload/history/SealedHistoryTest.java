package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SealedHistoryTest {
    private final MemberTable found = new MemberTable("team:2")
            .holding("Jan", "Feb", "red")
            .holding("Feb", "Apr", "red")
            .holding("Apr", null, "blue");

    @Test
    void aMemberCarriesOnFromTheNewestFoundVersionAndEqualOnesAreNotMerged() {
        found.after("Jun: green", "May: grey");

        assertThat(found.versions())
                .containsExactly(
                        "Jan to Feb | red",
                        "Feb to Apr | red",
                        "Apr to May | blue",
                        "May to Jun | grey",
                        "Jun on | green");
    }

    @ParameterizedTest(name = "{0} is {1}")
    @CsvSource({"Mar: blue, unchanged", "Mar: red, rejected", "Mar: green, rejected", "Mar: deleted, rejected"})
    void anEarlierRowIsUnchangedOnlyWithTheNewestValuesAndNeverEditsARow(String row, String count) {
        List<String> before = found.rows();

        assertThat(found.load(row)).isEqualTo(count);
        assertThat(found.rows()).isEqualTo(before);
    }

    @Test
    void anEditByHandSealsTheMemberAndIsKept() {
        MemberTable table =
                new MemberTable("team:2").after("Jan: red", "Mar: blue").editedByHand(2, "navy");

        assertThat(table.load("Feb: green")).isEqualTo("rejected");
        assertThat(table.load("Apr: green")).isEqualTo("type2");
        assertThat(table.versions()).containsExactly("Jan to Mar | red", "Mar to Apr | navy", "Apr on | green");
    }

    @ParameterizedTest(name = "after {0}")
    @CsvSource({"Mar: red", "Mar: blue"})
    void changedRulesSealTheHistoryUpToTheLastRowEvenIfItStartedNoVersion(String last) {
        MemberTable table = new MemberTable("team:1").after("Jan: red", last).withChangedRules("team:2");

        assertThat(table.load("Feb: green")).isEqualTo("rejected");
        assertThat(table.load("Apr: green")).isEqualTo("type2");
    }
}
