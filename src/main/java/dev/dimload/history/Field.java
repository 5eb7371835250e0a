package dev.dimload.history;

import dev.dimload.value.ColumnType;

/** A column of the table, and the slot that holds its value in {@link Values}. */
public record Field(int slot, String name, ColumnType type) {
    public boolean same(Values one, Values other) {
        return type.same(one.get(slot), other.get(slot));
    }
}
