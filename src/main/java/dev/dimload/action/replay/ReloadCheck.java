package dev.dimload.action.replay;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.SqlText;
import dev.dimload.feed.TableName;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Reloader;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares what each load comes to in a replay with what it came to before, and tells or refuses where that matters. */
final class ReloadCheck {
    private final RowFeed feed;
    private final Replay.Options options;
    private final Differences differences;
    private final List<String> joinedTables;
    private final List<String> datedOtherwise = new ArrayList<>();

    ReloadCheck(Session session, RowFeed feed, Replay.Options options, Differences differences) {
        this.feed = feed;
        this.options = options;
        this.differences = differences;
        this.joinedTables = joinedTables(session, feed);
    }

    /** The tables beside the file that the feed's transform reads. Nothing keeps what they held at the time of a load. */
    static List<String> joinedTables(Session session, RowFeed feed) {
        return Stream.ofNullable(feed.source().transform())
                .flatMap(sql -> SqlText.tablesIn(sql).stream().filter(table -> !isNamedByWith(table, sql)))
                .filter(table -> Catalog.oidOf(session, table).isPresent())
                .map(TableName::toString)
                .distinct()
                .toList();
    }

    private static boolean isNamedByWith(TableName table, String sql) {
        return Pattern.compile("(?i)\\b" + Pattern.quote(table.toString()) + "\\s+as\\s*\\(")
                .matcher(sql)
                .find();
    }

    void check(Inputs.Input input, Reloader.Reloaded result) {
        LoadRecord old = input.load();
        String name = MessageText.line(old.name()) + " (load " + old.id() + ")";
        differences.read(result.counts().read());
        long lost = Inputs.leftOut(result.counts()) - input.leftOut();
        if (lost > 0 && !mayLoseRows(input) && !options.force()) {
            throw new Refusal(
                    "it would lose %s of %s, perhaps because a table that the feed joins or looks up has changed. Put that back, or look at --dry-run --force and give --force",
                    MessageText.count(lost, "row"), name);
        }
        long rejected = result.counts().of(Outcome.REJECTED);
        if (rejected > old.counts().of(Outcome.REJECTED)) {
            differences.note("%s now has %s, the first at %s"
                    .formatted(
                            name,
                            MessageText.count(rejected, "bad row"),
                            MessageText.line(result.firstRejects().get(0))));
        }
        result.otherTime().ifPresent(time -> datedOtherwise.add(name + " at " + MessageText.time(time, feed.zone())));
    }

    /** Changed rules may well mean to leave rows out, and so may the lack of the load that is undone. */
    private boolean mayLoseRows(Inputs.Input input) {
        // Rows that differed only in erased values become one under a distinct.
        if (input.wasRewrittenByErasure()
                && joinedTables.isEmpty()
                && feed.lookups().isEmpty()) {
            return true;
        }
        boolean rulesMayDiffer = input.rules() == null || input.hadOtherRulesThan(feed);
        if (options.without() == null) {
            return rulesMayDiffer;
        }
        boolean looksOnlyInItself = feed.lookups().equals(feed.lookupsOf(feed.name()));
        return input.load().id() > options.without() && (rulesMayDiffer || looksOnlyInItself);
    }

    /** Once the differences are known. */
    void finish() {
        if (!datedOtherwise.isEmpty() && options.without() == null) {
            differences.note(
                    "the feed file would now date %s otherwise, such as %s; they kept their old times, which --redate changes"
                            .formatted(MessageText.count(datedOtherwise.size(), "file"), datedOtherwise.get(0)));
        }
        if (!joinedTables.isEmpty() && !differences.isEmpty()) {
            differences.note("the transform read " + String.join(" and ", joinedTables) + " as of today");
        }
    }
}
