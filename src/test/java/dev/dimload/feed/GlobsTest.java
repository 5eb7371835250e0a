package dev.dimload.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.csv             | A.CSV       | true
            *.csv             | a.csv.part  | false
            day_?.txt         | day_1.txt   | true
            *.{csv,dat}       | a.DAT       | true
            *.{csv,dat}       | adat        | false
            full_[0-9]*.csv   | full_24.csv | true
            full_[!0-9]*.csv  | full_24.csv | false
            a,(b)[+].csv      | a,(b)+.csv  | true
            """)
    void aPatternMatchesWholeNamesInAnyCase(String glob, String name, boolean matches) {
        assertThat(new Globs(List.of(glob)).matches(name)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in/*.csv", "*.{csv", "[0-9.csv", "[9-0].csv"})
    void aPatternWithAFolderOrAWrongBracketIsInvalid(String glob) {
        assertThat(Globs.isValid(glob)).isFalse();
    }
}
