package dev.dimload.feed;

import org.jspecify.annotations.Nullable;

/** Where a row's effective time comes from. Only {@code COLUMN} has a {@code header}. */
public record Effective(Kind kind, @Nullable String header) {
    public enum Kind {
        FILENAME_OR_ARRIVAL,
        FILENAME,
        ARRIVAL,
        COLUMN
    }
}
