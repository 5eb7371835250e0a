package dev.dimload.action.replay;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.action.keep.TransformRerun;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.LookupAnswers;
import dev.dimload.ledger.TransformDigest;
import dev.dimload.load.Reloader;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.util.Optional;

/**
 * Keeps a replay from carrying into the past what has since changed in a table that the feed joins or looks up. Nothing
 * keeps what such a table held, so each load's digests are compared with those that it had.
 */
final class DriftCheck {
    private final KeptInputs inputs;
    private final RowFeed feed;
    private final Replay.Options options;
    private final Differences differences;
    private final LookupAnswers answers;
    private final String oldAnswers;
    private final OtherTables tables;
    private final boolean reloadsAny;
    private Optional<String> doubt;

    /** Before the plan's loads are done again. */
    DriftCheck(KeptInputs inputs, ReplayPlan plan, Replay.Options options, Differences differences) {
        this.inputs = inputs;
        this.feed = inputs.feed();
        this.options = options;
        this.differences = differences;
        this.answers = new LookupAnswers(inputs.session());
        this.oldAnswers = answers.setAside(plan.loads());
        this.tables = OtherTables.of(inputs.session(), feed);
        this.reloadsAny = !plan.steps().isEmpty();
        // An undo is meant to change rows, so a trial has cleared these loads beforehand.
        this.doubt = options.without() == null ? tables.doubtAbout(plan, options) : Optional.empty();
    }

    /** Once a load has been done again. */
    void compare(KeptInputs.Found file, Reloader.Reloaded result) {
        Inputs.Input input = file.input();
        String name = input.load().title();
        if (input.transformed() != null && result.transformed() != null) {
            compareTransform(file, input.transformed(), result.transformed());
        }
        answers.changedTable(oldAnswers, input.load().id())
                .ifPresent(
                        table -> differences.drifted(table + " no longer has the keys that " + name + " found in it"));
        long lost = input.rejected() == null
                ? result.counts().of(Outcome.REJECTED) - input.load().counts().of(Outcome.REJECTED)
                : result.rejected().countBeyond(input.rejected());
        if (lost > 0 && !mayLoseRows(input)) {
            differences.drifted("it would lose %s of %s, perhaps because a table has changed"
                    .formatted(MessageText.count(lost, "row"), name));
        }
    }

    /** Once the differences are known. A drift counts even with none, since undo would later bring its values out. */
    void finish() {
        Optional<String> drift = differences.firstDrift();
        if (drift.isPresent() && !options.force()) {
            throw new Refusal(
                    drift.get() + ". Put that back or, to accept it, look at --dry-run --force and give --force");
        }
        if (doubt.isPresent() && !differences.isEmpty() && !options.force()) {
            throw new Refusal(
                    "it would change rows, and cannot tell %s. If you have edited the feed file, a replay under the old one checks that. If this is still refused, look at --dry-run --force and give --force",
                    doubt.get());
        }
        drift.ifPresent(differences::note);
        if (reloadsAny && !tables.joined().isEmpty() && !differences.isEmpty()) {
            differences.note("the transform read " + String.join(" and ", tables.joined()) + " as of today");
        }
    }

    /** Where the feed file has been edited, it is the old transform that must still give what it gave. */
    private void compareTransform(KeptInputs.Found file, TransformDigest old, TransformDigest now) {
        boolean isUnedited = old.isOfTodaysRules(feed);
        if (!isUnedited && (tables.joined().isEmpty() || !old.readOtherTables())) {
            return;
        }
        LoadRecord load = file.input().load();
        Optional<Long> rows = isUnedited && old.columns().equals(now.columns())
                ? Optional.of(now.rows())
                : new TransformRerun(inputs, load, old).digestOf(file.path());
        String joined = String.join(" or ", tables.joined());
        boolean differs = rows.isEmpty() || rows.get() != old.rows();
        if (differs && (rows.isEmpty() || !old.hadTodaysSettings(feed))) {
            doubt = doubt.or(() -> Optional.of(OtherTables.doubt(tables.joined(), load)));
        } else if (differs) {
            differences.drifted("the transform makes other rows of %s than it did, perhaps because %s"
                    .formatted(
                            load.title(),
                            joined.isEmpty()
                                    ? "a function that it calls gives something else"
                                    : joined + " has changed"));
        }
    }

    private boolean mayLoseRows(Inputs.Input input) {
        if (feed instanceof DimensionFeed && !tables.lookedUp().isEmpty()) {
            // The ledger has no answers for a dimension, to show whether it was such a table that rejected them.
            return false;
        }
        // Without the undone load, a later one may lack the boss of its rows, or meet sealed history.
        Long without = options.without();
        boolean mayLackAnEarlierRow =
                without != null && input.load().id() > without && feed.lookups().equals(feed.lookupsOf(feed.name()));
        return mayLackAnEarlierRow
                || (input.mayHaveHadOtherRulesThan(feed)
                        && (without == null || input.load().id() > without));
    }
}
