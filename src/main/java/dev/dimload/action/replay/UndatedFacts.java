package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Session;
import java.util.List;

/**
 * A fact with no time does not say when it was loaded, so a repair of its dimension can only keep it near its version. A
 * replay of its own feed goes through its loads, and finds the exact one.
 */
final class UndatedFacts {
    private UndatedFacts() {}

    /** A sentence for each feed that has loaded such facts since this load of a dimension. */
    static List<String> advice(Session session, DimensionFeed dimension, long load) {
        if (dimension.columns().stream()
                .noneMatch(column ->
                        !dimension.key().contains(column.name()) && column.scd().startsVersions())) {
            return List.of();
        }
        return FactForeignKey.all(session, dimension.name()).stream()
                .filter(key -> new FeedStates(session, key.feed())
                        .latest()
                        .filter(state -> state.load() > load)
                        .isPresent())
                .filter(key ->
                        session.exists("select 1 from %s t where %s is null".formatted(key.relation(), key.time())))
                .map(key ->
                        "some facts of %s have no time, so run dimload replay %1$s to give each the version that was the newest when it was loaded"
                                .formatted(key.feed()))
                .distinct()
                .toList();
    }
}
