package dev.dimload.ledger;

import static java.util.stream.Collectors.joining;

import dev.dimload.history.Outcome;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** How many rows a load read, and how many had each outcome. */
public record Counts(long read, Map<Outcome, Long> outcomes) {
    public static final Counts NONE = new Counts(0, Map.of());

    public long of(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }

    /** Such as "9 read: 1 new, 2 type2, 6 unchanged". */
    public String summary() {
        String parts = Arrays.stream(Outcome.values())
                .filter(outcome -> of(outcome) > 0)
                .map(outcome -> String.format(Locale.ROOT, "%,d %s", of(outcome), outcome.label()))
                .collect(joining(", "));
        return String.format(Locale.ROOT, "%,d read", read) + (parts.isEmpty() ? "" : ": " + parts);
    }
}
