package dev.dimload.ledger;

import dev.dimload.history.Outcome;
import org.jspecify.annotations.Nullable;

/** One of the few changes that a load keeps for people to look at. A new or deleted member has no column. */
public record SampledChange(
        Outcome outcome,
        String key,
        @Nullable String column,
        @Nullable String before,
        @Nullable String after) {}
