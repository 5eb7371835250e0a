package dev.dimload.fact;

import dev.dimload.action.DimensionCheck;
import dev.dimload.action.DimensionUndo;
import dev.dimload.action.FactCheck;
import dev.dimload.action.FactUndo;
import dev.dimload.action.Finding;
import dev.dimload.action.UndoResult;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.KnownTable;
import dev.dimload.ledger.KnownTables;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Locks a feed's table, and those that its load depends on, and brings the ledger up to date with what has become of
 * them. A dimension and its facts are followed together, since either may have been renamed.
 */
public record StarSchema(Session session, Feeds feeds) {
    /** For a load of the dimension, which is refused where it would mislead stored facts. */
    public TrackedDimension forLoad(DimensionFeed feed, boolean force) {
        Locks.writeDimension(session, feed.table());
        TrackedDimension dimension = TrackedDimension.follow(session, feed);
        refuse(followFacts(feed));
        dimension.checkLoadable(force);
        return dimension;
    }

    /** For a load of the facts. */
    public TrackedFacts forLoad(FactFeed feed, boolean force) {
        lock(feed);
        List<TrackedDimension> dimensions = followDimensions(feed);
        TrackedFacts facts = TrackedFacts.follow(session, feed);
        facts.checkLoadable(force);
        feed.dimensions().forEach(dimension -> refuse(facts.keysOfAnother(feeds, dimension)));
        dimensions.forEach(dimension -> dimension.checkLoadable(false));
        return facts;
    }

    public Optional<UndoResult> undoLatest(RowFeed feed) {
        if (feed instanceof DimensionFeed dimension) {
            Locks.writeDimension(session, feed.table());
            TrackedDimension tracked = TrackedDimension.follow(session, dimension);
            followFacts(dimension);
            return DimensionUndo.latest(session, tracked);
        }
        FactFeed facts = (FactFeed) feed;
        lock(facts);
        followDimensions(facts);
        return FactUndo.latest(session, TrackedFacts.follow(session, facts), feeds);
    }

    /** It takes no lock. The caller rolls back what it follows of renames. */
    public List<Finding> check(RowFeed feed) {
        if (feed instanceof FactFeed facts) {
            return FactCheck.of(session, facts, feeds);
        }
        DimensionFeed dimension = (DimensionFeed) feed;
        List<Finding> findings = new ArrayList<>(DimensionCheck.source(session, dimension));
        try {
            TrackedDimension tracked = TrackedDimension.follow(session, dimension);
            followFacts(dimension).map(Finding::inData).ifPresent(findings::add);
            findings.addAll(DimensionCheck.table(session, tracked));
        } catch (WrongSetup misfit) {
            findings.add(Finding.inFeed(misfit.getMessage()));
        }
        return findings;
    }

    private void lock(FactFeed feed) {
        Locks.readDimensions(
                session,
                feed.dimensions().stream()
                        .map(name -> feeds.named(name).table())
                        .toList());
        Locks.writeFacts(session, List.of(feed.table()));
    }

    private List<TrackedDimension> followDimensions(FactFeed feed) {
        return feed.dimensions().stream()
                .map(feeds::named)
                .filter(DimensionFeed.class::isInstance)
                .map(dimension -> TrackedDimension.follow(session, (DimensionFeed) dimension))
                .toList();
    }

    /** Gives the first reason why some facts do not belong to the dimension's table. */
    private Optional<String> followFacts(DimensionFeed dimension) {
        Optional<String> conflict = Optional.empty();
        for (Feed feed : feeds.all()) {
            if (feed instanceof FactFeed facts
                    && facts.dimensions().contains(dimension.name())
                    && !isLinked(facts, dimension)) {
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
        List<FactLinks.Link> links = new FactLinks(session).ofFacts(facts.name());
        return new KnownTables(session)
                        .ofFeed(facts.name())
                        .filter(KnownTable::sameOid)
                        .map(KnownTable::oid)
                        .filter(oid -> Catalog.oidOf(session, facts.table()).equals(Optional.of(oid)))
                        .isPresent()
                && facts.lookups().stream()
                        .filter(lookup -> lookup.target().equals(new Lookup.OfFeed(dimension.name())))
                        .allMatch(lookup -> links.stream()
                                .anyMatch(link -> link.column().equalsIgnoreCase(lookup.column())
                                        && link.dimension().equals(dimension.name())));
    }

    /** A table of the user's may hold facts before its feed's first load. Those follow the history too. */
    private void linkFoundRows(TrackedFacts facts, DimensionFeed dimension) {
        FactFeed feed = facts.feed();
        Optional<Table> table =
                facts.table().filter(found -> FactTable.problems(feed, found).isEmpty());
        boolean linked = facts.isSame()
                && new FactLinks(session)
                        .ofFacts(feed.name()).stream()
                                .anyMatch(link -> link.dimension().equals(dimension.name()));
        if (!linked
                && table.filter(found -> !found.owned() && (facts.isSame() || found.hasRows(session)))
                        .isPresent()) {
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
