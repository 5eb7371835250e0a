package dev.dimload.action.replay;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.TableName;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.LookupAnswers;
import dev.dimload.ledger.ReadingDigest;
import dev.dimload.load.JoinedFeeds;
import dev.dimload.load.Reloader;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a replay from carrying into the past what has since changed in a table that the feed joins or looks up. Nothing
 * keeps what such a table held, so each load's digests are compared with those that it had.
 */
final class DriftCheck {
    private final RowFeed feed;
    private final Replay.Options options;
    private final Differences differences;
    private final LookupAnswers answers;
    private final String oldAnswers;
    private final List<String> joined;
    private final Optional<String> doubt;

    /** Before the ledger forgets the plan's loads. */
    DriftCheck(Session session, RowFeed feed, ReplayPlan plan, Replay.Options options, Differences differences) {
        this.feed = feed;
        this.options = options;
        this.differences = differences;
        this.answers = new LookupAnswers(session);
        this.oldAnswers =
                answers.setAside(plan.rewound().stream().map(FeedState::load).toList());
        this.joined = joinedTables(session, feed);
        this.doubt = doubt(session, feed, plan, options);
    }

    /** What cannot be told, where one of the plan's loads has no digests and may need them. */
    static Optional<String> doubt(Session session, RowFeed feed, ReplayPlan plan, Replay.Options options) {
        List<Inputs.Input> inputs =
                plan.steps().stream().map(ReplayPlan.Step::input).toList();
        List<String> sources = new ArrayList<>(joinedTables(session, feed));
        if (feed instanceof FactFeed) {
            // A dimension's rows have the business keys themselves, and are compared as they are looked up again.
            feed.lookups().stream()
                    .map(Lookup::target)
                    .filter(Lookup.OfTable.class::isInstance)
                    .forEach(target ->
                            sources.add(((Lookup.OfTable) target).table().toString()));
        }
        boolean isMeantToDiffer = options.redate()
                || options.from() != null
                || inputs.stream().anyMatch(input -> input.mayHaveHadOtherRulesThan(feed));
        if (sources.isEmpty() && feed.source().transform() != null && !isMeantToDiffer) {
            sources.add("the transform");
        }
        return inputs.stream()
                .filter(input -> input.reading() == null && !sources.isEmpty())
                .findFirst()
                .map(input -> "whether %s still gives what it did for %s"
                        .formatted(String.join(" or ", sources), input.load().title()));
    }

    /** Once a load has been done again. */
    void compare(Inputs.Input input, Reloader.Reloaded result) {
        String name = input.load().title();
        ReadingDigest old = input.reading();
        if (old != null && result.reading().hasOtherResultThan(old)) {
            String cause = joined.isEmpty()
                    ? "a function that it calls gives something else"
                    : String.join(" or ", joined) + " has changed";
            differences.drifted("the transform makes other rows of " + name + " than it did, perhaps because " + cause);
        }
        answers.changedTable(oldAnswers, input.load().id())
                .ifPresent(
                        table -> differences.drifted(table + " no longer has the keys that " + name + " found in it"));
        long lost = old == null
                ? result.counts().of(Outcome.REJECTED) - input.load().counts().of(Outcome.REJECTED)
                : result.reading().countRejectedBeyond(old);
        if (lost > 0 && !mayLoseRows(input)) {
            differences.drifted("it would lose %s of %s, perhaps because a table has changed"
                    .formatted(MessageText.count(lost, "row"), name));
        }
    }

    /** Once the differences are known. Where there are none, whatever has changed is of no account. */
    void finish() {
        if (differences.isEmpty()) {
            return;
        }
        Optional<String> drift = differences.firstDrift();
        if (drift.isPresent() && !options.force()) {
            throw new Refusal(
                    drift.get() + ". Put that back or, to accept it, look at --dry-run --force and give --force");
        }
        // An undo is meant to change rows, so a trial has cleared it beforehand.
        if (doubt.isPresent() && differences.changesStoredRows() && options.without() == null && !options.force()) {
            throw new Refusal(
                    "it would change stored rows, and cannot tell %s. Replay once under the old feed file, which checks that, or look at --dry-run --force and give --force",
                    doubt.get());
        }
        drift.ifPresent(differences::note);
        if (!joined.isEmpty()) {
            differences.note("the transform read " + String.join(" and ", joined) + " as of today");
        }
    }

    /** Changed rules may well mean to leave rows out, and so may the lack of the load that is undone. */
    private boolean mayLoseRows(Inputs.Input input) {
        if (options.without() == null) {
            return input.mayHaveHadOtherRulesThan(feed);
        }
        boolean looksOnlyInItself = feed.lookups().equals(feed.lookupsOf(feed.name()));
        return input.load().id() > options.without() && (input.mayHaveHadOtherRulesThan(feed) || looksOnlyInItself);
    }

    private static List<String> joinedTables(Session session, RowFeed feed) {
        Map<Long, String> byOid = new LinkedHashMap<>();
        for (TableName table : JoinedFeeds.tablesOf(session, feed)) {
            Catalog.oidOf(session, table).ifPresent(oid -> byOid.putIfAbsent(oid, table.toString()));
        }
        return List.copyOf(byOid.values());
    }
}
