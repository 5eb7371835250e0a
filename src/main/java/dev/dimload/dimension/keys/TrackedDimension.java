package dev.dimload.dimension.keys;

import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.KeySample;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.KnownTables;
import dev.dimload.ledger.KnownTables.KnownTable;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Optional;

/** A dimension's table, and whether it is still the one that its history and its facts belong to. */
public final class TrackedDimension {
    private final Session session;
    private final DimensionFeed feed;
    private final TrackedTable tracked;
    private final Optional<DimensionTable> table;
    private final Drift drift;

    /** What has become of the table since the last load. */
    private enum Drift {
        NONE(""),
        DROPPED("is not there"),
        EMPTIED("was emptied"),
        REPLACED("holds other rows, or other surrogate keys, than were loaded");

        private final String words;

        Drift(String words) {
            this.words = words;
        }
    }

    private TrackedDimension(TrackedTable tracked, DimensionFeed feed, Optional<DimensionTable> table, Drift drift) {
        this.session = tracked.session();
        this.feed = feed;
        this.tracked = tracked;
        this.table = table;
        this.drift = drift;
    }

    /** Refuses a feed that does not fit the table, or whose key has changed since the table was loaded. */
    public static TrackedDimension follow(Session session, DimensionFeed feed) {
        TrackedTable tracked = TrackedTable.follow(session, feed);
        if (tracked.table().isEmpty()) {
            return new TrackedDimension(tracked, feed, Optional.empty(), Drift.DROPPED);
        }
        Table found = tracked.table().get();
        Optional<FeedState> otherKey = tracked.state().filter(state -> !state.hasKey(feed.key()));
        if (otherKey.isPresent()
                && tracked.known().filter(known -> known.is(found)).isPresent()
                && found.hasRows(session)) {
            otherKey.get().checkKey(feed.name(), found.name(), feed.key());
        }
        DimensionTable dimension = DimensionBinder.of(session, feed, found);
        Drift drift = otherKey.isPresent() ? Drift.REPLACED : drift(tracked, dimension);
        return new TrackedDimension(tracked, feed, Optional.of(dimension), drift);
    }

    /** The table of the feed with this name, if that is a dimension and has one. */
    public static Optional<DimensionTable> tableOf(Session session, Feeds feeds, String name) {
        return feeds.find(name).orElse(null) instanceof DimensionFeed feed
                ? follow(session, feed).table()
                : Optional.empty();
    }

    /** Enters the table and a sample of its keys as they are now. Call it after adding or removing rows. */
    public static void remember(Session session, DimensionTable dimension) {
        KnownTables tables = new KnownTables(session);
        tables.insert(dimension.feed().name(), false, dimension.table());
        tables.insertSample(dimension.feed().name(), new KeySample(session, dimension).take());
    }

    public DimensionFeed feed() {
        return feed;
    }

    public Optional<DimensionTable> table() {
        return table;
    }

    /** False where the table is missing, or its feed would start afresh. */
    public boolean isAsLoaded() {
        return drift == Drift.NONE || (table.isPresent() && tracked.known().isEmpty());
    }

    /** Why no load may go on: facts hold surrogate keys that it would give to other members. */
    public Optional<String> conflictWithFacts() {
        Optional<String> lostKeys =
                drift == Drift.NONE ? reusedKeys() : Optional.of(drift == Drift.EMPTIED ? danglingKeys() : "true");
        String what = feed.table() + " " + (drift == Drift.NONE ? "has lost its newest rows" : drift.words);
        return lostKeys.flatMap(lost -> FactForeignKey.all(session, feed.name()).stream()
                        .filter(key -> !key.feed().equals(feed.name()) && key.holds(session, lost))
                        .findFirst())
                .map(key -> what + ", but the facts of " + key.feed() + " (" + key.name()
                        + ") still hold its surrogate keys, which would go to other members; bring it back with dimload replay "
                        + feed.name() + ", restore it as it was, or empty those facts and load them again after it");
    }

    /** Refuses a load that would split the history or mislead facts. {@code force} gives up a table that was renamed. */
    public void checkLoadable(boolean force) {
        tracked.movedAway().filter(any -> !force).or(this::conflictWithFacts).ifPresent(reason -> {
            throw new WrongSetup(reason);
        });
        checkFeed();
    }

    /** The same for the feed file alone. */
    public void checkFeed() {
        if (drift == Drift.NONE) {
            tracked.checkColumns();
        }
    }

    public Optional<String> movedAway() {
        return tracked.movedAway();
    }

    /** Where the feed stands; nothing if it starts afresh, which this then enters. */
    public Optional<FeedState> carryOn() {
        if (drift == Drift.NONE) {
            return tracked.state();
        }
        tracked.startAfresh();
        return Optional.empty();
    }

    /** For a replay: whether the table's rows are gone. Refuses a table that its loads did not go into. */
    public boolean hasLostItsRows() {
        Optional<Table> other = tracked.elsewhere().filter(any -> drift != Drift.NONE);
        if (other.isPresent() || (drift == Drift.REPLACED && table.orElseThrow().hasRows(session))) {
            throw new Refusal(tracked.movedAway()
                    .orElse(other.map(old -> "the loads of " + feed.name() + " went into " + old.name()
                                    + ", and not into " + feed.table())
                            .orElse(feed.table() + " " + drift.words + "; empty it first")));
        }
        return drift != Drift.NONE;
    }

    /** Whether the table was dropped or emptied while it had loads, which a replay would bring back. */
    public boolean hasLostItsLoads() {
        return drift != Drift.NONE && tracked.state().isPresent();
    }

    /** The latest load, for undo. */
    public Optional<FeedState> latestInForce() {
        if (hasLostItsLoads()) {
            throw new Refusal(
                    tracked.movedAway().orElse(feed.table() + " " + drift.words + ", so it has no load to undo"));
        }
        return tracked.state();
    }

    private static Drift drift(TrackedTable tracked, DimensionTable dimension) {
        Session session = tracked.session();
        boolean hadRows = tracked.state().filter(FeedState::hasRows).isPresent();
        List<KnownTable.SampleRow> sample =
                tracked.known().map(KnownTable::sample).orElse(List.of());

        String members = dimension.sql("select 1 from {table} t where {isMember}");
        if (!dimension.hasRows(session) && (hadRows || !session.exists(members))) {
            // A table that was empty after its last load too has not changed, unless it is another one.
            return hadRows || !sample.isEmpty() || tracked.state().isEmpty() || !tracked.mayBeTheSame()
                    ? Drift.EMPTIED
                    : Drift.NONE;
        }
        boolean sampled = !sample.isEmpty() && dimension.system().surrogate().isPresent();
        boolean replaced = sampled ? new KeySample(session, dimension).isReplaced(sample) : !tracked.mayBeTheSame();
        return replaced ? Drift.REPLACED : Drift.NONE;
    }

    private String danglingKeys() {
        return table.orElseThrow().sql("not exists (select 1 from {table} t where {id} = f.id)");
    }

    /** The keys above the highest stored one that the next new members would get, if the table once had any of them. */
    private Optional<String> reusedKeys() {
        DimensionTable dimension = table.orElseThrow();
        List<KnownTable.SampleRow> sample =
                tracked.known().map(KnownTable::sample).orElse(List.of());
        if (sample.isEmpty() || dimension.system().surrogate().isEmpty()) {
            return Optional.empty();
        }
        TableColumn surrogate = dimension.system().surrogate().get();
        long sampled = sample.get(sample.size() - 1).id();
        long used = session.number(dimension.sql("select coalesce(max({surrogate}), 0) from {table}"));
        if (used < sampled && surrogate.sequence() != null) {
            used = Math.max(
                    used, session.number("select last_value - (not is_called)::int from " + surrogate.sequence()));
        }
        return used < sampled ? Optional.of("f.id > " + used) : Optional.empty();
    }
}
