package dev.dimload.fact;

import dev.dimload.dimension.Pointer;
import dev.dimload.dimension.Repointing;
import dev.dimload.dimension.TrackedDimension;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The facts that the ledger keeps for a feed's earlier loads, with their lookups brought up to today's history. */
final class KeptFacts {

    private final FactBlocks blocks;
    private final Map<Pointer, Repointing> moved = new LinkedHashMap<>();

    /** A temporary table of facts, and a dimension that no longer has the member of one of them. */
    record Rows(String relation, Optional<String> lostMemberOf) {}

    /** For the loads from {@code firstLoad} on. */
    KeptFacts(Session session, FactFeed feed, Feeds feeds, FactBlocks blocks, long firstLoad) {

        this.blocks = blocks;
        for (Pointer pointer : Pointer.ofFacts(session, feed.name())) {
            if (feeds.find(pointer.link().dimension()).orElse(null) instanceof DimensionFeed dimension
                    && new Ledger(session).mayHaveChangedSince(dimension.name(), firstLoad)) {
                TrackedDimension.follow(session, dimension)
                        .table()
                        .ifPresent(found -> moved.put(pointer, new Repointing(session, found)));
            }
        }
    }

    Rows unpack(List<Long> loads, FactBlocks.Kind... kinds) {
        String rows = blocks.unpack(loads, kinds);
        List<String> lacking = new ArrayList<>();
        moved.forEach((pointer, dimension) -> {
            if (!dimension.realign(pointer, rows)) {
                lacking.add(pointer.link().dimension());
            }
        });
        return new Rows(rows, lacking.stream().findFirst());
    }
}
