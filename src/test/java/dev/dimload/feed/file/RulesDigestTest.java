package dev.dimload.feed.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.feed.RulesDigest;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesDigestTest extends RoutesFolder {
    private static final String FEED = "{key: id, %s columns: {id: {type: integer}, town: {%s}}}";

    @Test
    void itIsSpelledAsTheLedgersOfEarlierReleasesHaveIt() {
        assertThat(digest("", "")).isEqualTo(-2_158_273_387_014_484_228L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max_rejects: 5, keep: {files: 9d}, |                | true
            source: {settle: 0},               | optional: true | true
            description: Shops,                | scd: 2         | true
            timezone: Asia/Tokyo,              |                | false
            snapshot: true,                    |                | false
            source: {transform: table incoming}, |              | false
            source: {decimal: ','},            |                | false
                                               | scd: 1         | false
                                               | from: city     | false
            """)
    void onlyWhatDecidesTheRowsCounts(String setting, String ofColumn, boolean isSame) {
        long other = digest(Objects.toString(setting, ""), Objects.toString(ofColumn, ""));

        assertThat(other == digest("", "")).isEqualTo(isSame);
    }

    private long digest(String setting, String ofColumn) {
        return RulesDigest.of(card(FEED.formatted(setting, ofColumn)));
    }
}
