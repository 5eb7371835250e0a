package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReachTest {
    @ParameterizedTest(name = "scd {0}: {1}")
    @CsvSource({
        "0, nothing",
        "1, every version",
        "1current, current version",
        "2, current version",
        "3, every version",
        "6, every version",
        "none, nothing"
    })
    void aChangeReachesOlderVersionsOnlyIfTheyShareItsColumn(String scd, String reach) {
        assertThat(new MemberTable("column:" + scd).after("Jan: a").reachOf("Feb: b"))
                .isEqualTo(reach);
    }

    @Test
    void aDeletionReachesOlderVersionsOnlyIfItEmptiesTheCurrentOne() {
        MemberTable table = new MemberTable("team:2").datedByDay(true).after("Jan: red", "Feb 1 9h: blue");

        assertThat(table.reachOf("Feb 2: deleted")).isEqualTo("current version");
        assertThat(table.reachOf("Feb 1 17h: deleted")).isEqualTo("every version");
    }
}
