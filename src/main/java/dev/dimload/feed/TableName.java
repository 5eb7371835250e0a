package dev.dimload.feed;

import org.jspecify.annotations.Nullable;

/** A table as the feed file spells it, without quotes. */
public record TableName(@Nullable String schema, String name) {
    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
