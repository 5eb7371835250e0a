package dev.dimload.fact;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The facts that the ledger keeps for a feed's earlier loads, with their lookups brought up to today's history. */
public final class KeptFacts {

    private final FactBlocks blocks;
    private final Map<FactForeignKey, Repointing> moved = new LinkedHashMap<>();

    /** A temporary table of facts, and a dimension that no longer has the member of one of them. */
    public record Unpacked(String relation, Optional<String> lostMemberOf) {}

    /** For the loads from {@code firstLoad} on. */
    public KeptFacts(Session session, FactFeed feed, Feeds feeds, FactBlocks blocks, long firstLoad) {

        this.blocks = blocks;
        for (FactForeignKey foreignKey : FactForeignKey.ofFacts(session, feed.name())) {
            String dimension = foreignKey.link().dimension();
            if (new Ledger(session).mayHaveChangedSince(dimension, firstLoad)) {
                TrackedDimension.tableOf(session, feeds, dimension)
                        .ifPresent(found -> moved.put(foreignKey, new Repointing(session, found)));
            }
        }
    }

    public Unpacked unpack(List<Long> loads, Effect... kinds) {
        String rows = blocks.unpack(loads, kinds);
        return new Unpacked(rows, realign(rows));
    }

    /** Brings a copy of facts up to today's history. Gives a dimension that no longer has the member of one of them. */
    public Optional<String> realign(String rows) {
        List<String> lacking = new ArrayList<>();
        moved.forEach((foreignKey, dimension) -> {
            if (!dimension.realign(foreignKey, rows)) {
                lacking.add(foreignKey.link().dimension());
            }
        });
        return lacking.stream().findFirst();
    }
}
