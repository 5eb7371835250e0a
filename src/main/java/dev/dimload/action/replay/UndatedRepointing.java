package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Session;
import java.util.List;

/** Keeps facts with no time on the versions that their loads take, while a repair changes a dimension's history. */
final class UndatedRepointing {
    private final Session session;
    private final Feeds feeds;
    private final List<FactForeignKey> foreignKeys;
    private final TakenVersions before;

    UndatedRepointing(Session session, Feeds feeds, DimensionTable dimension) {
        this.session = session;
        this.feeds = feeds;
        this.foreignKeys = FactForeignKey.all(session, dimension.feed().name()).stream()
                .filter(key -> !loadsOf(key).isEmpty() && UndatedFacts.areIn(session, key, key.relation()))
                .toList();
        this.before = new TakenVersions(session, dimension);
    }

    boolean hasFacts() {
        return !foreignKeys.isEmpty();
    }

    /** Members as they are before the repair. */
    void note(List<List<Version>> members) {
        if (hasFacts()) {
            before.add(members, Long.MAX_VALUE);
        }
    }

    /** With those members as they are now, as {@link UndatedFacts#follow} does. */
    long finish(TakenVersions after, long guardedSince) {
        return foreignKeys.stream()
                .map(key -> new UndatedFacts(session, feeds, key, key.facts(), loadsOf(key)))
                .mapToLong(facts -> facts.follow(before, after, guardedSince))
                .sum();
    }

    private List<FeedState> loadsOf(FactForeignKey key) {
        return new FeedStates(session, key.link().factFeed()).all();
    }
}
