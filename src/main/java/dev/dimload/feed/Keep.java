package dev.dimload.feed;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code keep} section: for how long inputs and reports are kept, and undo records. Null is for ever. */
public record Keep(@Nullable Duration files, @Nullable Duration undo) {
    public static final Keep EVERYTHING = new Keep(null, null);
}
