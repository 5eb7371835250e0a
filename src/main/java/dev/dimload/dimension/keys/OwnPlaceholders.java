package dev.dimload.dimension.keys;

import dev.dimload.feed.Lookup;
import dev.dimload.feed.RowFeed;
import dev.dimload.history.Version;
import dev.dimload.ledger.Inferences;
import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Set;

/**
 * The placeholders that a feed has needed in one dimension. Once none of its lookups there infers members, they count as
 * missing for that feed, or else a replay would find them and could not mend a wrong {@code missing}.
 */
final class OwnPlaceholders {
    private final Inferences ledger;
    private final boolean infers;
    private final SurrogateKeys taken = new SurrogateKeys();

    OwnPlaceholders(Session session, RowFeed feed, String dimension) {
        this.ledger = new Inferences(session, dimension, feed.name());
        this.infers = feed.lookupsOf(dimension).stream().anyMatch(lookup -> lookup.missing() == Lookup.Missing.INFER);
    }

    /** Of each member's versions, those that the feed's rows can take. */
    List<List<Version>> usable(List<List<Version>> members) {
        if (infers) {
            return members;
        }
        long[] placeholders = members.stream()
                .filter(versions -> !versions.isEmpty() && versions.get(0).inferred())
                .mapToLong(versions -> versions.get(0).id())
                .toArray();
        if (placeholders.length == 0) {
            return members;
        }
        Set<Long> own = ledger.among(placeholders);
        return members.stream()
                .map(versions -> versions.stream()
                        .filter(version -> !own.contains(version.id()))
                        .toList())
                .toList();
    }

    void note(Version version) {
        if (infers && version.inferred()) {
            taken.add(version.id());
        }
    }

    void save() {
        taken.forEachChunk(ledger::insert);
    }
}
