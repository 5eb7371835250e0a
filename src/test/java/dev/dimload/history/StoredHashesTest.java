package dev.dimload.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.value.ColumnType;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Warehouses hold these numbers in their ledgers. A change that fails here would cut them off from their journals. */
class StoredHashesTest {
    @Test
    void aKeysHashNeverChanges() {
        assertThat(List.of(
                        keyHash(0, false, "C-1"),
                        keyHash(7, false, "C-1"),
                        keyHash(0, false, "C", "-1"),
                        keyHash(0, false, "C-1", null),
                        keyHash(0, true, "ΟΔΟΣ")))
                .containsExactly(
                        -8944533245096922327L,
                        -2388143739142463817L,
                        8987954534478676949L,
                        -2952024001461812626L,
                        -1582652882077137613L);
    }

    @Test
    void caseCountsInAKeyUnlessItIsIgnored() {
        assertThat(keyHash(0, true, "C-1")).isEqualTo(keyHash(0, false, "c-1")).isNotEqualTo(keyHash(0, false, "C-1"));
    }

    @Test
    void aRowsDigestNeverChanges() {
        assertThat(List.of(
                        new MemberTable("team:2").holding("Jan", null, "red").digest(),
                        new MemberTable("team:2").holding("Jan", "Feb", "red").digest(),
                        new MemberTable("team:2 price:1:numeric")
                                .holding("Jan", null, "red 15.50")
                                .digest()))
                .containsExactly(4781261369493015717L, 3802997836605630147L, -4836841643570504331L);
    }

    @Test
    void aDigestIgnoresColumnOrderEmptyColumnsAndTheSpellingOfNumbers() {
        assertThat(new MemberTable("team:2 price:1:numeric")
                        .after("Jan: red 15")
                        .digest())
                .isEqualTo(new MemberTable("price:1:numeric mail:1 team:2")
                        .after("Jan: 15.00 null red")
                        .digest());
    }

    /** The stored hash of a key whose parts are text. */
    private static long keyHash(long seed, boolean ignoresCase, @Nullable String... parts) {
        List<Field> fields = IntStream.range(0, parts.length)
                .mapToObj(slot -> new Field(slot, "part" + slot, ColumnType.TEXT))
                .toList();
        return new Key(fields, Collections.nCopies(parts.length, ignoresCase)).hash(new Values(parts), seed);
    }
}
