package dev.dimload.fact;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.TableName;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.KnownTables;
import dev.dimload.ledger.KnownTables.KnownTable;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.List;
import java.util.Optional;

/**
 * Locks a feed's table, and those that its load depends on, and brings the ledger up to date with what has become of
 * them. A dimension and its facts are followed together, since either may have been renamed.
 */
public record StarSchema(Session session, Feeds feeds) {
    /** Refuses a load that would split a history or mislead stored facts. {@code force} gives up a table that was renamed. */
    public TableLoad.LockedTable lockForLoad(RowFeed feed, boolean force) {
        if (feed instanceof DimensionFeed definition) {
            definition.checkNothingToDo();
            TrackedDimension dimension = lockDimension(definition);
            refuse(followFacts(definition));
            dimension.checkLoadable(force);
            return DimensionLoad.target(session, feeds, dimension);
        }
        FactFeed definition = (FactFeed) feed;
        List<TrackedDimension> dimensions = lockWithDimensions(definition);
        TrackedFacts facts = TrackedFacts.follow(session, definition);
        facts.checkLoadable(force);
        facts.checkMovable(feeds);
        definition.dimensions().forEach(dimension -> refuse(facts.keysOfAnother(feeds, dimension)));
        dimensions.forEach(dimension -> dimension.checkLoadable(false));
        return FactLoad.target(session, facts, feeds);
    }

    /** The same for a replay of facts, which may give them another key. */
    public TrackedFacts lockForReplay(FactFeed feed) {
        List<TrackedDimension> dimensions = lockWithDimensions(feed);
        TrackedFacts facts = TrackedFacts.follow(session, feed);
        refuse(facts.tracked().movedAway());
        facts.checkMovable(feeds);
        facts.state().ifPresent(state -> facts.tracked().checkColumns());
        feed.dimensions().forEach(dimension -> refuse(facts.keysOfAnother(feeds, dimension)));
        dimensions.forEach(dimension -> dimension.checkLoadable(false));
        return facts;
    }

    /** Refuses to go on while a dimension that it looks up could not be loaded. */
    public TrackedDimension lockDimension(DimensionFeed feed) {
        Locks.writeDimension(session, feed.table(), tablesLookedUp(feed));
        followLookedUp(feed).forEach(other -> other.checkLoadable(false));
        return TrackedDimension.follow(session, feed);
    }

    /** Fact loads share their dimensions. */
    public List<TrackedDimension> lockWithDimensions(FactFeed feed) {
        Locks.readDimensions(session, tablesLookedUp(feed));
        Locks.writeFacts(session, List.of(feed.table()));
        return followLookedUp(feed);
    }

    /** For a replay, which would fill such a dimension with placeholders, and so start it afresh. */
    public void checkNoneLookedUpIsLost(RowFeed feed) {
        followLookedUp(feed).stream()
                .filter(TrackedDimension::hasLostItsLoads)
                .map(TrackedDimension::feed)
                .findFirst()
                .ifPresent(lost -> {
                    throw new Refusal(
                            "%s, which it looks up, was dropped or emptied too; bring that back first, with dimload replay %s, or give --force",
                            lost.table(), lost.name());
                });
    }

    private List<TableName> tablesLookedUp(RowFeed feed) {
        return feed.dimensions().stream().map(name -> feeds.named(name).table()).toList();
    }

    private List<TrackedDimension> followLookedUp(RowFeed feed) {
        return feeds.all(DimensionFeed.class).stream()
                .filter(other -> feed.dimensions().contains(other.name())
                        && !other.name().equals(feed.name()))
                .map(other -> TrackedDimension.follow(session, other))
                .toList();
    }

    /** Follows the facts that look the dimension up, and gives the first reason why some do not belong to its table. */
    public Optional<String> followFacts(DimensionFeed dimension) {
        Optional<String> conflict = Optional.empty();
        for (FactFeed facts : feeds.all(FactFeed.class)) {
            if (facts.dimensions().contains(dimension.name()) && !isLinked(facts, dimension)) {
                TrackedFacts tracked = TrackedFacts.follow(session, facts);
                Optional<String> own = tracked.keysOfAnother(feeds, dimension.name());
                if (own.isEmpty()) {
                    linkFoundRows(tracked, dimension);
                }
                conflict = conflict.or(() -> own);
            }
        }
        return conflict;
    }

    /** The usual case, which spares a dimension's load any look at the fact table, and any wait for it. */
    private boolean isLinked(FactFeed facts, DimensionFeed dimension) {
        Optional<Long> known = new KnownTables(session)
                .ofFeed(facts.name())
                .filter(KnownTable::sameOid)
                .map(KnownTable::oid);
        List<String> linked = linkedColumns(facts, dimension);
        return known.isPresent()
                && known.equals(Catalog.oidOf(session, facts.table()))
                && facts.lookupsOf(dimension.name()).stream()
                        .allMatch(lookup -> linked.stream().anyMatch(lookup.column()::equalsIgnoreCase));
    }

    private List<String> linkedColumns(FactFeed facts, DimensionFeed dimension) {
        List<FactLinks.Link> links = new FactLinks(session).ofFacts(facts.name());
        return links.stream()
                .filter(link -> link.dimension().equals(dimension.name()))
                .map(FactLinks.Link::column)
                .toList();
    }

    /** A table of the user's may hold facts before its feed's first load. Those follow the history too. */
    private void linkFoundRows(TrackedFacts facts, DimensionFeed dimension) {
        FactFeed feed = facts.feed();
        Optional<Table> table = facts.table()
                .filter(found ->
                        !found.owned() && FactTable.problems(feed, found).isEmpty());
        if (table.isPresent()
                && (facts.isSame()
                        ? linkedColumns(feed, dimension).isEmpty()
                        : table.get().hasRows(session))) {
            facts.carryOn();
            FactTable.prepare(session, feed, table).link(session, dimension.name(), null);
        }
    }

    private static void refuse(Optional<String> reason) {
        if (reason.isPresent()) {
            throw new WrongSetup(reason.get());
        }
    }
}
