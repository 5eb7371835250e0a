package dev.dimload.dimension.keys;

import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.DimensionViews;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.problem.WrongSetup;
import dev.dimload.source.SourceRow;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.ServerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The members of a dimension feed's table. */
public final class DimensionKeyResolver implements SurrogateKeyResolver {
    /** By the time that this share of the table has been probed for, a scan would have been paid. */
    private static final int ROWS_A_PROBE = 20;

    private static final int SCAN_FROM_KEYS = 2000;

    private final Ledger.Ticket ticket;
    private final Session session;
    private final DimensionTable dimension;
    private final TableColumn surrogate;
    private final KeyProbe probe;
    private final MemberCache cache;
    private final Placeholders placeholders;
    private final List<TableColumn> keyColumns;
    private Optional<ScannedVersions> scan = Optional.empty();
    private long asked;
    private long expected;
    private boolean scanned;
    private boolean adding;
    private boolean unknownIsThere;

    DimensionKeyResolver(Session session, DimensionTable dimension, Ledger.Ticket ticket, Consumer<String> notes) {
        this.session = session;
        this.dimension = dimension;
        this.ticket = ticket;
        this.keyColumns = dimension.key().columns();
        VersionColumns system = dimension.system();
        String needed = ".yaml: facts look it up, so name the table's whole-number surrogate key as system.surrogate";
        this.surrogate = system.surrogate().orElseThrow(() -> new WrongSetup(name() + needed));
        this.probe = new KeyProbe(session, dimension.key(), system.selected(), system.isMember());
        this.cache = new MemberCache(
                dimension.rules().key(),
                probe,
                (key, rows) -> VersionSelector.candidates(rows.stream()
                        .map(cells -> system.read(cells, 0, null, Values.NONE))
                        .toList()));
        this.placeholders = new Placeholders(session, dimension, notes);
    }

    /** Creates the dimension's table if no load has done so yet. */
    public static DimensionKeyResolver open(
            Session session, DimensionFeed feed, Ledger.Ticket ticket, Consumer<String> notes) {
        TrackedDimension tracked = TrackedDimension.follow(session, feed);
        if (!tracked.isAsLoaded()) {
            // Looked at again under the lock, because another fact load may have been first.
            Locks.addShared(session);
            tracked = TrackedDimension.follow(session, feed);
            tracked.carryOn();
        }
        DimensionTable dimension = tracked.table().orElseGet(() -> create(session, feed, notes));
        if (!dimension.key().isIndexed()) {
            notes.accept(dimension.key().indexAdvice());
        }
        return new DimensionKeyResolver(session, dimension, ticket, notes);
    }

    private static DimensionTable create(Session session, DimensionFeed feed, Consumer<String> notes) {
        DimensionTable dimension = DimensionDdl.index(session, DimensionDdl.create(session, feed));
        DimensionViews.publish(session, dimension, notes);
        return dimension;
    }

    @Override
    public Values normal(Values key) {
        return dimension.rules().key().of(key);
    }

    @Override
    public void finish() {
        if (adding) {
            TrackedDimension.remember(session, dimension);
            // A dimension whose members are all inferred has no load of its own that would do this.
            if (new FeedStates(session, name()).latest().isEmpty()) {
                DimensionViews.publish(session, dimension, note -> {});
            }
        }
    }

    @Override
    public String name() {
        return dimension.feed().name();
    }

    @Override
    public @Nullable Values key(SourceRow row, List<CellReader> cells) throws BadRow {
        return SurrogateKeyResolver.read(row, cells, keyColumns);
    }

    @Override
    public List<List<Version>> find(List<Values> keys) {
        new ServerValues(session, keyColumns)
                .complete(keys.stream().map(Values::array).toList());
        dimension.key().checkFolding(session, keys::stream);
        asked += keys.size();
        if (!scanned
                && Math.max(asked, expected)
                        >= Math.max(SCAN_FROM_KEYS, dimension.table().estimatedRows() / ROWS_A_PROBE)) {
            scanned = true;
            scan = ScannedVersions.scan(session, dimension);
        }
        if (scan.isEmpty()) {
            return cache.find(keys);
        }
        List<List<Version>> found = scan.get().find(keys);
        List<Values> open = IntStream.range(0, keys.size())
                .filter(i -> found.get(i).isEmpty())
                .mapToObj(keys::get)
                .toList();
        Iterator<List<Version>> probed = cache.find(open).iterator();
        found.replaceAll(versions -> versions.isEmpty() ? probed.next() : versions);
        return found;
    }

    @Override
    public List<Version> newestAt(List<Values> keys, long load) {
        Iterator<List<Journal.Line>> later = new DimensionJournal(session, dimension)
                .journal()
                .recallSince(keys, load)
                .iterator();
        return new VersionStore(session, dimension, note -> {})
                .of(keys).stream()
                        .map(rows -> VersionSelector.takenBefore(
                                        rows,
                                        later.next().stream()
                                                .map(Journal.Line::entry)
                                                .toList())
                                .get(0))
                        .toList();
    }

    @Override
    public void expect(long keys) {
        expected = keys;
    }

    @Override
    public boolean canInfer() {
        return dimension.system().canInfer();
    }

    @Override
    public List<List<Version>> infer(List<Values> keys) {
        beginAdding();
        // Looked up again under the lock, because another fact load may have inferred the same members.
        Iterator<List<Version>> found = find(keys).iterator();
        Map<Values, Values> missing = new LinkedHashMap<>();
        for (Values key : keys) {
            if (found.next().isEmpty()) {
                missing.putIfAbsent(dimension.rules().key().of(key), key);
            }
        }
        long[] ids = placeholders.infer(List.copyOf(missing.values()), ticket).stream()
                .mapToLong(Version::id)
                .toArray();
        probe.added("t." + surrogate.sql() + " = any (?)", ids);
        return find(keys);
    }

    @Override
    public boolean provideUnknown() {
        if (!unknownIsThere && !SurrogateKeyResolver.hasUnknown(session, dimension.table(), surrogate)) {
            beginAdding();
            if (!SurrogateKeyResolver.hasUnknown(session, dimension.table(), surrogate)) {
                placeholders.addUnknown(ticket);
            }
        }
        unknownIsThere = true;
        return true;
    }

    private void beginAdding() {
        if (!adding) {
            adding = true;
            Locks.addShared(session);
            probe.refresh();
        }
    }
}
