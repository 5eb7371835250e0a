package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UndoTest {
    private final MemberTable table = new MemberTable("team:2 mail:1").after("Jan: red a@", "Mar: blue b@");

    @Test
    void rewindingTakesBackOneLoadAfterAnother() {
        table.after("Feb: green c@");

        assertThat(table.rewoundTo(2)).contains(List.of("key 1 | Jan to Mar | red b@", "key 2 | Mar on | blue b@"));
        assertThat(table.rewoundTo(1)).contains(List.of("key 1 | Jan on | red a@"));
    }

    @Test
    void aFilledPlaceholderBecomesOneAgain() {
        MemberTable inferred = new MemberTable("team:2").holdingPlaceholder().after("Jan: red");

        assertThat(inferred.rewoundTo(0)).contains(List.of("key 1 | the beginning on | placeholder"));
    }

    @Test
    void rowsWithoutSurrogateKeysAreFoundByTheirDigests() {
        MemberTable keyless = new MemberTable("team:2").withoutSurrogateKeys().after("Jan: red", "Feb: blue");

        assertThat(keyless.rewoundTo(1)).contains(List.of("Jan on | red"));
        assertThat(keyless.rewoundTo(0)).contains(List.of());
    }

    @Test
    void aLoadCannotBeRewoundOnceOneOfItsRowsIsGone() {
        assertThat(table.removedByHand(2).rewoundTo(1)).isEmpty();
    }

    @Test
    void anEditByHandIsNoticed() {
        assertThat(table.lastLoadIsOverwritten()).isFalse();
        assertThat(table.editedByHand(2, "navy b@").lastLoadIsOverwritten()).isTrue();
    }
}
