package dev.dimload.history;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one row, each in the slot that {@link Rules} gives its column. */
public final class Values {
    public static final Values NONE = new Values(new String[0]);

    private final @Nullable String[] slots;

    /** Takes over the array, which the caller must leave alone from here on. */
    public Values(@Nullable String[] slots) {
        this.slots = slots;
    }

    /** Null for a slot past the end, so that an observation reads like a row whose derived columns are empty. */
    public @Nullable String get(int slot) {
        return slot < slots.length ? slots[slot] : null;
    }

    /** The array itself, for the steps that respell a row before anything has compared it. */
    public @Nullable String[] array() {
        return slots;
    }

    public int size() {
        return slots.length;
    }

    public @Nullable String[] copy(int size) {
        return Arrays.copyOf(slots, size);
    }

    public Values range(int from, int to) {
        return new Values(Arrays.copyOfRange(slots.length < to ? copy(to) : slots, from, to));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Values values && Arrays.equals(slots, values.slots);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(slots);
    }

    @Override
    public String toString() {
        return Arrays.stream(slots).map(value -> value == null ? "" : value).collect(joining(", "));
    }
}
