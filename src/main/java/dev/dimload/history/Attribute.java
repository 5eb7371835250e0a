package dev.dimload.history;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column that the feed reads and that is no part of the key.
 *
 * @param currentOnly whether a Type 1 change leaves older versions alone
 * @param derived a Type 3 column's previous values, newest first, or the current value of a Type 6 column
 */
public record Attribute(Field field, Scd scd, boolean currentOnly, List<Field> derived) {
    public int slot() {
        return field.slot();
    }

    /** Its own column, and its companions. */
    public Stream<Field> fields() {
        return Stream.concat(Stream.of(field), derived.stream());
    }

    /** The companion of a Type 6 column, once the table has it. */
    public Optional<Field> currentValue() {
        return scd == Scd.TYPE_6 ? derived.stream().findFirst() : Optional.empty();
    }

    /** The columns that hold the same value on every version of a member. */
    List<Field> memberWide() {
        return switch (scd) {
            case TYPE_0, TYPE_3 -> fields().toList();
            case TYPE_1 -> currentOnly ? List.of() : List.of(field);
            case TYPE_6 -> derived;
            case TYPE_2, NONE -> List.of();
        };
    }
}
