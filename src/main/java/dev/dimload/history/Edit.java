package dev.dimload.history;

import org.jspecify.annotations.Nullable;

/** A row to insert, where {@code before} is null, or to update. */
public record Edit(@Nullable Version before, Version after) {}
