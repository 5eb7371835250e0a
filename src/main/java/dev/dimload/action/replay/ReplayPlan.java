package dev.dimload.action.replay;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which loads a replay takes out of its table, and which it then does again.
 *
 * @param rewound the feed's last loads in force, the oldest first
 * @param rewindsAll whether those are all that are in force
 */
record ReplayPlan(List<FeedState> rewound, boolean rewindsAll, List<Step> steps) {

    /** {@code laterColumns} were added to the feed after this load, and so are not expected of its file. */
    record Step(Inputs.Input input, List<String> laterColumns) {}

    /** For the loads from {@code first} on. */
    static ReplayPlan of(Session session, RowFeed feed, Replay.Options options, long first) {
        List<FeedState> inForce = new FeedStates(session, feed.name()).all();
        Long without = options.without();
        List<FeedState> rewound =
                inForce.stream().filter(state -> state.load() >= first).toList();
        if (without != null && rewound.stream().noneMatch(state -> state.load() == without)) {
            throw new Refusal("%s has no load %d in force; dimload status %1$s lists its loads", feed.name(), without);
        }
        List<Step> steps = new ArrayList<>();
        for (FeedState state : rewound) {
            Inputs.Input input = new Inputs(session).of(state.load());
            if (without != null && state.load() >= without) {
                Undo.checkUndoRecords(input);
            }
            if (without == null || state.load() != without) {
                steps.add(new Step(
                        input,
                        laterColumns(
                                state.shape(), rewound.get(rewound.size() - 1).shape())));
            }
        }
        if (options.from() != null) {
            steps.addAll(0, lostLoads(session, feed, options.from(), steps));
        } else if (rewound.isEmpty() && !hasLostPlaceholders(session, feed)) {
            throw nothingToReplay(session, feed.name());
        }
        return new ReplayPlan(rewound, rewound.size() == inForce.size(), steps);
    }

    /** Those that are rewound or done again. */
    List<Long> loads() {
        return Stream.concat(
                        rewound.stream().map(FeedState::load),
                        steps.stream().map(step -> step.input().load().id()))
                .distinct()
                .toList();
    }

    /** A dimension is rewound by its journal, which pruning leaves whole enough for that. Facts need their undo records. */
    void checkFactsCanBeRewound(Session session) {
        rewound.forEach(state -> Undo.checkUndoRecords(new Inputs(session).of(state.load())));
    }

    /** Appended facts would count twice if a file that was loaded again after the loss came back as well. */
    private static List<Step> lostLoads(Session session, RowFeed feed, long first, List<Step> inForce) {
        List<LoadRecord> lost = new Ledger(session).lostWithTheirTable(feed.name(), first);
        if (lost.isEmpty() || lost.get(0).id() != first) {
            throw new Refusal(
                    "load %d is none that %s lost with its table; dimload status %2$s lists its loads",
                    first, feed.name());
        }
        boolean appends = feed instanceof FactFeed facts && facts.mode() == FactFeed.LoadMode.APPEND;
        List<Receipt> taken = new ArrayList<>();
        inForce.forEach(step -> taken.add(step.input().load().receipt()));
        List<Step> steps = new ArrayList<>();
        for (LoadRecord load : lost) {
            Receipt receipt = load.receipt();
            if (!appends || receipt.isQuery() || taken.stream().noneMatch(receipt::hasSameContent)) {
                taken.add(receipt);
                steps.add(new Step(new Inputs(session).of(load), List.of()));
            }
        }
        return steps;
    }

    /** A dimension whose members were all inferred has no loads, but the ledger can bring those members back. */
    private static boolean hasLostPlaceholders(Session session, RowFeed feed) {
        return feed instanceof DimensionFeed dimension
                && TrackedDimension.follow(session, dimension)
                        .conflictWithFacts()
                        .isPresent();
    }

    private static Refusal nothingToReplay(Session session, String feed) {
        String advice = new Ledger(session)
                .lostWithTheirTable(feed, 0).stream()
                        .findFirst()
                        .map(first -> "; those that were lost with its table come back with --from " + first.id())
                        .orElse("");
        return new Refusal(feed + " has no load to replay" + advice);
    }

    private static List<String> laterColumns(FeedState.Shape own, FeedState.Shape newest) {
        return newest.columns().stream()
                .filter(name -> !own.columns().contains(name) || own.pending().contains(name))
                .toList();
    }
}
