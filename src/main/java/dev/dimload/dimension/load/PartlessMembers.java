package dev.dimload.dimension.load;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The current members whose columns of {@code snapshot_within} an erasure blanked before the feed had that setting. No
 * snapshot names their part, so none retires them.
 */
public record PartlessMembers(DimensionFeed feed, List<String> keys) {
    public static PartlessMembers of(Session session, DimensionFeed feed) {
        return Optional.of(feed)
                .filter(any -> !feed.snapshotWithin().isEmpty())
                .flatMap(any -> TrackedDimension.follow(session, feed).table())
                .map(dimension -> of(session, dimension))
                .orElse(new PartlessMembers(feed, List.of()));
    }

    static PartlessMembers of(Session session, DimensionTable dimension) {
        List<Values> erased = !dimension.rules().hasParts()
                ? List.of()
                : ErasedMembers.of(session, dimension, 0).inForce().stream()
                        .filter(ErasedMembers.Erased::coversAll)
                        .map(ErasedMembers.Erased::key)
                        .toList();
        if (erased.isEmpty()) {
            return new PartlessMembers(dimension.feed(), List.of());
        }
        return new PartlessMembers(
                dimension.feed(),
                new VersionStore(session, dimension, note -> {})
                        .of(erased).stream()
                                .flatMap(List::stream)
                                .filter(row -> row.period().current() && !row.inferred() && lacksPart(dimension, row))
                                .map(row -> dimension.rules().key().show(row.values()))
                                .sorted()
                                .toList());
    }

    private static boolean lacksPart(DimensionTable dimension, Version row) {
        return dimension.rules().part().fields().stream()
                .filter(field -> field.slot() >= dimension.key().size())
                .anyMatch(field -> Objects.equals(row.values().get(field.slot()), blank(dimension, field.slot())));
    }

    /** What an erasure leaves in a column. */
    private static @Nullable String blank(DimensionTable dimension, int slot) {
        return dimension.slots().get(slot).notNull() && dimension.hasPlaceholder(slot)
                ? dimension.placeholder(slot, "an erased member needs a value")
                : null;
    }

    public PartlessMembers without(PartlessMembers others) {
        return new PartlessMembers(
                feed, keys.stream().filter(key -> !others.keys.contains(key)).toList());
    }

    /** Nothing where there are none. */
    public Optional<String> warning() {
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "erased members with no %s stay current, since no snapshot lists their part: %s; send a delete marker for each that is gone"
                                .formatted(String.join(" or ", feed.snapshotWithin()), MessageText.list(keys)));
    }
}
