package dev.dimload.fact;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactLinks;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.util.Optional;

/** Fact tables that held rows before their feed's first load. Those rows follow the history too. */
public final class FoundFacts {
    private FoundFacts() {}

    /** Call it with the dimension locked, and before its rows are written. */
    public static void link(Session session, Feeds feeds, String dimension) {
        for (Feed feed : feeds.all()) {
            if (feed instanceof FactFeed facts
                    && facts.dimensions().contains(dimension)
                    && new FactLinks(session)
                            .ofFacts(facts.name()).stream()
                                    .noneMatch(link -> link.dimension().equals(dimension))) {
                Catalog.find(session, facts.table())
                        .filter(table -> !table.owned()
                                && FactTable.problems(facts, table).isEmpty())
                        .ifPresent(table -> FactTable.prepare(session, facts, Optional.of(table))
                                .link(session, dimension, null));
            }
        }
    }
}
