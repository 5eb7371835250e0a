package dev.dimload.dimension.table;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.ledger.Erasures;
import dev.dimload.ledger.Erasures.Erasure;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The erasures in force that were made while the feed's key had other columns, and so find no member. */
public record FormerKeyErasures(Session session, DimensionFeed feed) {
    /** Refuses to go on while there is one, since it would not keep its member's values out. */
    public void checkNone() {
        List<Erasure> all = all();
        if (!all.isEmpty()) {
            throw new WrongSetup(
                    "%s.yaml: key is %s, but %s was erased by the key %s, so its values would come back (%s in all). Put that key back; or end each erasure with erase --lift and its old key, and erase the member again once the table has loaded",
                    feed.name(),
                    feed.key(),
                    MessageText.list(all.get(0).keyParts()),
                    all.get(0).key().keySet(),
                    MessageText.count(all.size(), "member"));
        }
    }

    /** Those whose keys are these parts, one key after another. None unless that accounts for all the parts. */
    public List<Erasure> named(List<String> parts) {
        List<Erasure> all = all();
        List<Erasure> named = new ArrayList<>();
        int used = 0;
        while (used < parts.size()) {
            List<String> rest = parts.subList(used, parts.size());
            Optional<Erasure> next = all.stream()
                    .filter(erasure -> Collections.indexOfSubList(rest, erasure.keyParts()) == 0)
                    .findFirst();
            if (next.isEmpty()) {
                return List.of();
            }
            named.add(next.get());
            used += next.get().keyParts().size();
        }
        return named;
    }

    private List<Erasure> all() {
        return new Erasures(session, feed.name())
                .all().stream()
                        .filter(erasure ->
                                !erasure.isLifted() && erasure.keyIn(feed.key()).isEmpty())
                        .toList();
    }
}
