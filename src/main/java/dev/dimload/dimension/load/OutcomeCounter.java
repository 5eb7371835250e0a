package dev.dimload.dimension.load;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Outcome;
import dev.dimload.history.Verdict;
import dev.dimload.load.Rejection;
import dev.dimload.load.RowTally;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Counts and reports each row of a dimension load under its verdict. */
final class OutcomeCounter {
    private final DimensionTable dimension;
    private final RowTally tally;
    private final LongFunction<String> place;
    private @Nullable String firstFixed;

    OutcomeCounter(DimensionTable dimension, RowTally tally, LongFunction<String> place) {
        this.dimension = dimension;
        this.tally = tally;
        this.place = place;
    }

    void count(MemberChange change) {
        List<MemberRows.Row> rows = change.rows().rows();
        for (int i = 0; i < rows.size(); i++) {
            count(rows.get(i), change.plan().verdicts().get(i));
        }
    }

    /** Left to the end, since a later row with the same key may yet take the offending one's place. */
    void checkFixed() {
        if (firstFixed != null && dimension.feed().failOnFixedChange()) {
            throw new Refusal(firstFixed + "; mend the value, or set on_fixed_change: keep");
        }
    }

    private void count(MemberRows.Row row, Verdict verdict) {
        Outcome outcome = verdict.outcome();
        if (outcome == Outcome.REJECTED) {
            Optional<Verdict.Difference> change = verdict.changes().stream().findFirst();
            String column = change.map(Verdict.Difference::column).orElse(null);
            String value = change.map(Verdict.Difference::after).orElse(null);
            String reason = "the row " + verdict.reason();
            tally.leaveOut(
                    new Rejection(outcome, row.line(), key(row), column, value, reason), place.apply(row.line()));
        } else if ((row.line() > 0 || outcome == Outcome.RETIRED) && tally.count(outcome)) {
            tally.describe(outcome, row.line(), key(row), verdict.changes());
        }
        if (!verdict.fixed().isEmpty() && tally.count(Outcome.FIXED)) {
            tally.describe(Outcome.FIXED, row.line(), key(row), verdict.fixed());
            if (firstFixed == null) {
                Verdict.Difference attempt = verdict.fixed().get(0);
                firstFixed = place.apply(row.line()) + ", key " + MessageText.value(key(row)) + ", column "
                        + attempt.column() + " is Type 0, but would change from " + MessageText.value(attempt.before())
                        + " to " + MessageText.value(attempt.after());
            }
        }
    }

    private String key(MemberRows.Row row) {
        return dimension.rules().key().show(row.values());
    }
}
