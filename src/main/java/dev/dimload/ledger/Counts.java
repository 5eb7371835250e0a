package dev.dimload.ledger;

import static java.util.stream.Collectors.joining;

import dev.dimload.history.Outcome;
import dev.dimload.value.MessageText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** How many rows a load read, and how many had each outcome. */
public record Counts(long read, Map<Outcome, Long> outcomes) {
    public static final Counts NONE = new Counts(0, Map.of());

    static Counts read(ResultSet row) throws SQLException {
        Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, row.getLong("rows_" + outcome.label()));
        }
        return new Counts(row.getLong("rows_read"), outcomes);
    }

    public long of(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }

    /** Such as "9 read: 1 new, 2 type2, 6 unchanged". */
    public String summary() {
        String parts = Arrays.stream(Outcome.values())
                .filter(outcome -> of(outcome) > 0)
                .map(outcome -> MessageText.number(of(outcome)) + " " + outcome.label())
                .collect(joining(", "));
        return MessageText.number(read) + " read" + (parts.isEmpty() ? "" : ": " + parts);
    }
}
