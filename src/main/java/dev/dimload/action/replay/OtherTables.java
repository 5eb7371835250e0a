package dev.dimload.action.replay;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.JoinedFeeds;
import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables beside its own files that a feed reads, and of which no history is kept.
 *
 * @param joined by its transform, with the functions that may read any
 * @param lookedUp by its lookups, where no feed loads them
 */
record OtherTables(RowFeed feed, List<String> joined, List<String> lookedUp) {
    static OtherTables of(Session session, RowFeed feed) {
        List<String> lookedUp = feed.lookups().stream()
                .flatMap(lookup -> lookup.target() instanceof Lookup.OfTable target
                        ? Stream.of(target.table().toString())
                        : Stream.empty())
                .toList();
        return new OtherTables(feed, JoinedFeeds.namesOfSources(session, feed), lookedUp);
    }

    /** What cannot be told of one of the plan's loads: an earlier release kept no digests, and pruning drops a lookup's answers. */
    Optional<String> doubtAbout(ReplayPlan plan, Replay.Options options) {
        List<Inputs.Input> inputs =
                plan.steps().stream().map(ReplayPlan.Step::input).toList();
        // A dimension's rows have the business keys themselves, and are compared as they are looked up again.
        List<String> read = feed instanceof FactFeed
                ? Stream.concat(joined.stream(), lookedUp.stream()).toList()
                : joined;
        boolean isMeantToDiffer = options.redate()
                || options.from() != null
                || inputs.stream().anyMatch(input -> input.mayHaveHadOtherRulesThan(feed));
        if (read.isEmpty() && (feed.source().transform() == null || isMeantToDiffer)) {
            return Optional.empty();
        }
        return inputs.stream()
                .filter(input -> input.rejected() == null
                        || (input.filePruned() && feed instanceof FactFeed && !lookedUp.isEmpty()))
                .findFirst()
                .map(input -> doubt(read, input.load()));
    }

    static String doubt(List<String> tables, LoadRecord load) {
        return "whether %s still gives what it did for %s"
                .formatted(tables.isEmpty() ? "the transform" : String.join(" or ", tables), load.title());
    }
}
