package dev.dimload.dimension.load;

import dev.dimload.history.Difference;
import dev.dimload.history.Outcome;
import dev.dimload.history.Plan;
import dev.dimload.history.Verdict;
import dev.dimload.load.Load;
import dev.dimload.load.Rejection;
import dev.dimload.load.RowTally;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts and reports each row of a dimension load under its verdict. */
final class OutcomeCounter {
    private final Pass pass;
    private final Load load;
    private @Nullable String firstFixed;

    OutcomeCounter(Pass pass) {
        this.pass = pass;
        this.load = pass.load();
    }

    void insert(Group group) {
        group.leftOut().forEach(load::leaveOut);
        for (Change change : group.changes()) {
            List<Row> rows = change.incoming().rows();
            for (int i = 0; i < rows.size(); i++) {
                insert(rows.get(i), change.plan().verdicts().get(i));
            }
            for (Plan.Sighted sighted : change.plan().sighted()) {
                pass.seen().add(sighted, change.number());
            }
        }
    }

    /** Left to the end, since a later row with the same key may yet take the offending one's place. */
    void checkFixed() {
        if (firstFixed != null && pass.dimension().feed().failOnFixedChange()) {
            throw new Refusal(firstFixed + "; mend the value, or set on_fixed_change: keep");
        }
    }

    private void insert(Row row, Verdict verdict) {
        RowTally tally = load.tally();
        Outcome outcome = verdict.outcome();
        if (outcome == Outcome.REJECTED) {
            Optional<Difference> change = verdict.changes().stream().findFirst();
            load.leaveOut(new Rejection(
                    outcome,
                    row.line(),
                    key(row),
                    change.map(Difference::column).orElse(null),
                    change.map(Difference::after).orElse(null),
                    "the row " + verdict.reason()));
        } else if ((row.line() > 0 || outcome == Outcome.RETIRED) && tally.count(outcome)) {
            tally.describe(outcome, row.line(), key(row), verdict.changes());
        }
        if (!verdict.fixed().isEmpty() && tally.count(Outcome.FIXED)) {
            tally.describe(Outcome.FIXED, row.line(), key(row), verdict.fixed());
            if (firstFixed == null) {
                Difference attempt = verdict.fixed().get(0);
                firstFixed = "%s, key %s, column %s is Type 0, but would change from %s to %s"
                        .formatted(
                                load.place(row.line()),
                                MessageText.value(key(row)),
                                attempt.column(),
                                MessageText.value(attempt.before()),
                                MessageText.value(attempt.after()));
            }
        }
    }

    private String key(Row row) {
        return pass.dimension().rules().key().show(row.observation().values());
    }
}
