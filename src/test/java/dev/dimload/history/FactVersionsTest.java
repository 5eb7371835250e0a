package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactVersionsTest {
    private final MemberTable table =
            new MemberTable("team:2").after("Feb: red", "Apr: blue", "Jun: deleted", "Aug: green", "Oct: deleted");

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = ';', textBlock = """
            Jan;        1; before the first version
            Mar 31 23h; 1; just before a change
            Apr;        2; at a change
            Jul;        2; between a deletion and a return
            Nov;        3; after the last deletion
            ;           3; with no time
            """)
    void aFactTakesTheLastVersionThatHasStartedElseTheFirst(@Nullable String time, long key, String when) {
        assertThat(table.keyForFactAt(time)).as(when).isEqualTo(key);
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = ';', textBlock = """
            Apr: blue, Jun: green;                      1 2 3;     the newest of its day
            Jun: green, Apr: blue;                      1 2 2;     a late row changes nothing
            Apr: blue, Apr: red, Jun: green;            1 1 1 3;   a correction takes its version away
            Apr: blue, Jun: green, Apr: red, Aug: grey; 1 3 3 3 4; it then takes the newest of that day
            """)
    void aFactWithNoTimeGoesByWhenItWasLoaded(String laterRows, String keys, String what) {
        MemberTable member = new MemberTable("team:2").after("Feb: red").after(laterRows.split(", "));

        assertThat(member.keysForUndatedFacts()).as(what).map(String::valueOf).containsExactly(keys.split(" "));
        assertThat(member.prunedUpTo(9).keysForUndatedFacts())
                .as("once the undo records are pruned")
                .map(String::valueOf)
                .containsExactly(keys.split(" "));
    }

    @Test
    void theVersionsOfAnotherProgramAreThoseThatNoLoadAddedButForTheFirst() {
        MemberTable member = new MemberTable("team:2")
                .holding("Jan", "Feb", "red")
                .holding("Feb", null, "blue")
                .after("Apr: green");

        assertThat(member.keysAddedByOthers()).containsExactly(2L);
        assertThat(table.after("Jan: grey").keysAddedByOthers()).isEmpty();
    }

    @Test
    void noFactTakesAnEmptyInterval() {
        table.after("Apr: red");

        assertThat(table.rows()).contains("key 2 | Apr to Apr | blue");
        assertThat(table.keyForFactAt("Apr")).isEqualTo(1);
    }

    @Test
    void aPlaceholderTakesFactsAndKeepsItsKeyWhenItIsFilledIn() {
        MemberTable inferred = new MemberTable("team:2").holdingPlaceholder();
        assertThat(inferred.keyForFactAt("Jan")).isEqualTo(1);

        assertThat(inferred.load("Feb: red")).isEqualTo("inferred");
        assertThat(inferred.rows()).containsExactly("key 1 | Feb on | red");
    }

    @Test
    void aPlaceholderBesideARealVersionTakesNoFacts() {
        assertThat(table.holdingPlaceholder().keyForFactAt("Jan")).isEqualTo(1);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', textBlock = """
            Nov: grey;    Nov
            Mar: grey;    Mar
            Mar: blue;    Mar
            Jan: grey;    the beginning
            Apr: red;     the beginning
            Jan: red;     never
            Apr: navy;    never
            May: deleted; never
            """)
    void factsAreLookedUpAgainFromTheFirstTimeThatTakesAnotherKey(String row, String from) {
        assertThat(table.after(row).factsMoveFrom().orElse("never")).isEqualTo(from);
    }
}
