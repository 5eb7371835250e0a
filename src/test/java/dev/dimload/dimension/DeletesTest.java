package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import org.junit.jupiter.api.Test;

class DeletesTest extends WithHome {
    private static final String FEED =
            "{key: id, snapshot: true, max_rejects: 1, %s columns: {id: {type: integer}, n: {type: integer}}}";

    @Test
    void theBrakeStopsAnEmptyOrCutOffSnapshot() {
        home.feed("dock", FEED.formatted(""));
        home.load("dock", "2022-01-01.csv", numbered("id,n", 1, 100, n -> n + ",1"));

        assertFails(home.tryLoad("dock", "2022-01-02.csv", "id,n\n"), "no rows", "--force");
        assertFails(
                home.tryLoad("dock", "2022-01-03.csv", numbered("id,n", 1, 74, n -> n + ",1")),
                "26 of 100",
                "max_deletes");
        assertThat(home.load("dock", "2022-01-04.csv", numbered("id,n", 1, 75, n -> n + ",1"))
                        .counts())
                .isEqualTo("read=75 unchanged=75 retired=25");
        assertThat(home.load("dock", "2022-01-05.csv", "id,n\n", "--force").counts())
                .isEqualTo("retired=75");
    }

    @Test
    void aRejectedRowShieldsItsMemberAndAnUnreadableKeyShieldsAll() {
        home.feed("dock", FEED.formatted(""));
        home.load("dock", "2022-01-01.csv", "id,n\n1,1\n2,1\n3,1\n");

        assertThat(home.load("dock", "2022-01-03.csv", "id,n\n1,1\n2?,1\n").err())
                .contains("shields every member");
        assertThat(home.load("dock", "2022-01-04.csv", "id,n\n1,1\n2,one\n").counts())
                .isEqualTo("read=2 rejected=1 unchanged=1 retired=1");
        home.load("dock", "2022-01-02.csv", "id,n\n1,2\n2,2\n3,2\n");

        assertThat(home.history("dock", "id, n"))
                .containsExactly(
                        "1|1|2022-01-01|2022-01-02|f",
                        "1|2|2022-01-02|2022-01-03|f",
                        "1|1|2022-01-03|-|t",
                        "2|1|2022-01-01|2022-01-02|f",
                        "2|2|2022-01-02|-|t",
                        "3|1|2022-01-01|2022-01-02|f",
                        "3|2|2022-01-02|2022-01-04|f");
    }

    @Test
    void aMemberThatReturnsWithAnOldTimeIsDatedByTheFileAndGoesOnChanging() {
        home.feed("dock", FEED.formatted("effective: {column: at},"));
        String other = "id,n,at\n2,1,2021-06-01\n";
        home.load("dock", "2022-01-01.csv", other + "1,1,2021-06-01\n");
        home.load("dock", "2022-02-01.csv", other);

        assertThat(home.load("dock", "2022-03-01.csv", other + "1,1,2021-06-01\n")
                        .counts())
                .isEqualTo("read=2 new=1 unchanged=1");
        assertThat(home.load("dock", "2022-04-01.csv", other + "1,1,2021-06-01\n")
                        .counts())
                .isEqualTo("read=2 unchanged=2");
        home.load("dock", "2022-05-01.csv", other + "1,2,2022-03-20\n");

        assertThat(home.history("dock", "id, n"))
                .containsExactly(
                        "1|1|2021-06-01|2022-02-01|f",
                        "1|1|2022-03-01|2022-03-20|f",
                        "1|2|2022-03-20|-|t",
                        "2|1|2021-06-01|-|t");
        assertFails(home.tryLoad("dock", "2022-04-15.csv", other), "must come in order");
    }

    @Test
    void aLateMemberEndsAtTheSnapshotThatLackedItEvenWhereRowsCarryTimes() {
        home.feed("dock", "{key: id, snapshot: 'all*', effective: {column: at}, columns: {id: {}}}");
        home.load("dock", "all_2022-03-01.csv", "id,at\n1,2022-01-01\n");
        home.load("dock", "some.csv", "id,at\n1,2021-01-01\n2,2022-02-01\n3,2022-04-01\n");

        assertThat(home.history("dock", "id"))
                .containsExactly("1|2021-01-01|-|t", "2|2022-02-01|2022-03-01|f", "3|2022-04-01|-|t");
    }

    @Test
    void aDeleteMarkerNeedsOnlyItsKeyAndTime() {
        home.feed(
                "dock",
                "{key: id, effective: {column: at}, delete: {column: op, values: [D]}, columns: {id: {}, n: {type: integer}}}");

        assertThat(home.load("dock", "a.csv", "op,id,n,at\nD,1,gone,2022-01-05\nI,1,1,2022-01-01\nD,2,,2022-01-05\n")
                        .counts())
                .isEqualTo("read=3 deleted=2 new=1");
        home.load("dock", "b.csv", "op,id,n,at\nI,2,1,2022-01-02\n");

        assertThat(home.history("dock", "id"))
                .containsExactly("1|2022-01-01|2022-01-05|f", "2|2022-01-02|2022-01-05|f");
    }
}
