package dev.dimload.history;

import org.jspecify.annotations.Nullable;

/** A column in which a row differs from what was known. */
public record Difference(
        String column, @Nullable String before, @Nullable String after) {}
