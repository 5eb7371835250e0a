package dev.dimload.fact;

import dev.dimload.dimension.DimensionDdl;
import dev.dimload.dimension.DimensionTable;
import dev.dimload.dimension.Placeholders;
import dev.dimload.dimension.SystemCells;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Picks;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.load.BadCell;
import dev.dimload.load.Cell;
import dev.dimload.load.Load;
import dev.dimload.problem.WrongSetup;
import dev.dimload.source.SourceRow;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The members of a dimension feed's table, which is created if no load has done so yet. */
final class DimensionMembers implements Members {
    private final Load load;
    private final Session session;
    private final DimensionTable dimension;
    private final TableColumn surrogate;
    private final KeyProbe probe;
    private final MemberCache cache;
    private final Placeholders placeholders;
    private boolean adding;
    private boolean unknownIsThere;

    DimensionMembers(Load load, DimensionFeed feed) {
        this.load = load;
        this.session = load.session();
        this.dimension = DimensionTable.find(session, feed).orElseGet(() -> {
            Locks.addShared(session);
            return DimensionTable.find(session, feed)
                    .orElseGet(() -> DimensionDdl.index(session, DimensionDdl.create(session, feed)));
        });
        SystemCells system = dimension.system();
        this.surrogate = system.surrogate()
                .orElseThrow(
                        () -> new WrongSetup(
                                feed.name()
                                        + ".yaml: facts look it up, so name the table's whole-number surrogate key as system.surrogate"));
        this.probe = new KeyProbe(
                session,
                dimension.table(),
                dimension.key(),
                dimension.rules().key().ignoresCase(),
                system.selected(),
                system.isMember());
        this.cache = new MemberCache(
                dimension.rules().key(),
                keys -> probe.find(keys).stream()
                        .map(rows -> Picks.candidates(rows.stream()
                                .map(cells -> system.read(cells, 0, null, Values.NONE))
                                .toList()))
                        .toList());
        this.placeholders = new Placeholders(session, dimension, note -> load.note("%s", note));
        if (!dimension.isIndexed()) {
            load.note("%s", dimension.indexAdvice());
        }
    }

    @Override
    public String name() {
        return dimension.feed().name();
    }

    @Override
    public @Nullable Values key(SourceRow row, List<Cell> cells) throws BadCell {
        return Members.read(row, cells, dimension.key());
    }

    @Override
    public List<List<Version>> find(List<Values> keys) {
        return cache.find(keys);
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
        long[] ids = placeholders.infer(List.copyOf(missing.values()), load.ticket()).stream()
                .mapToLong(Version::id)
                .toArray();
        probe.added("t." + surrogate.sql() + " = any (?)", ids);
        return find(keys);
    }

    @Override
    public boolean provideUnknown() {
        if (!unknownIsThere && !Members.hasUnknown(session, dimension.table(), surrogate)) {
            beginAdding();
            if (!Members.hasUnknown(session, dimension.table(), surrogate)) {
                placeholders.addUnknown(load.ticket());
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
