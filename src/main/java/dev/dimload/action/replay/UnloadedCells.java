package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Attribute;
import dev.dimload.history.Field;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a dimension's own columns whose values no load in force is known to have written: those from before
 * dimload, those in rows from before their column joined the feed, and edits of a placeholder or of what the loads before
 * a replay wrote. They are found while the table is rewound, and asked for while it is merged.
 */
final class UnloadedCells {
    /** {@code isEdited} where the digests of the loads before the replay show that its member was edited. */
    record Cell(Version row, String column, boolean isEdited) {}

    private record Noted(String positions, boolean isEdited) {}

    private final Session session;
    private final DimensionTable wide;
    private final List<Field> fields;
    private final DerivedCells derived;
    private final Set<String> alwaysLoaded;
    private final String table;
    private final List<@Nullable String[]> unwritten = new ArrayList<>();

    private boolean isEmpty = true;

    /** {@code wide} is the same table with its former columns as slots. */
    UnloadedCells(Session session, DimensionTable live, DimensionTable wide, DerivedCells derived) {
        this.session = session;
        this.wide = wide;
        this.derived = derived;
        List<String> names = live.rules().attributes().stream()
                .flatMap(Attribute::fields)
                .map(Field::name)
                .toList();
        this.fields = wide.rules().fields().stream()
                .filter(field -> names.contains(field.name()))
                .toList();
        this.alwaysLoaded = new HashSet<>(names);
        for (FeedState load : new FeedStates(session, live.feed().name()).all()) {
            alwaysLoaded.retainAll(load.shape().columns());
            load.shape().pending().forEach(alwaysLoaded::remove);
        }
        this.table =
                session.temporaryTable("select '' collate \"C\" as version, '' as positions, false as edited limit 0");
        session.update("create index on " + table + " (version)");
    }

    /** {@code replayed} is the member before the loads that are done again, and {@code earlier} is it before all loads. */
    void note(List<Version> stored, MemberRewinder.Past replayed, MemberRewinder.Past earlier) {
        boolean isAllLoaded = earlier.rows().isEmpty() && earlier.isIntact() && alwaysLoaded.size() == fields.size();
        for (Version row : stored) {
            if (isAllLoaded && !row.inferred()) {
                continue;
            }
            String positions = IntStream.range(0, fields.size())
                    .filter(position -> isUnloaded(row, fields.get(position), replayed, earlier)
                            && !derived.contains(row, fields.get(position).slot(), stored))
                    .mapToObj(Integer::toString)
                    .collect(joining(" "));
            if (!positions.isEmpty()) {
                unwritten.add(Results.row(name(row), positions, Boolean.toString(earlier.edited())));
            }
        }
    }

    /** Whether all the loads in force had this column before the replay. */
    boolean wasAlwaysLoaded(String column) {
        return alwaysLoaded.contains(column);
    }

    void flush() {
        isEmpty &= unwritten.isEmpty();
        session.updateFrom("insert into " + table + " select c0, c1, c2::boolean from %s", unwritten);
        unwritten.clear();
    }

    /** Those of these stored rows. */
    List<Cell> among(Collection<Version> rows) {
        if (isEmpty || rows.isEmpty()) {
            return List.of();
        }
        Map<String, Noted> byName = session.byIndex(() -> session.map(
                "select version, string_agg(positions, ' '), bool_or(edited) from " + table
                        + " where version = any (?) group by 1",
                row -> new Noted(row.getString(2), row.getBoolean(3)),
                rows.stream().map(this::name).toList()));
        List<Cell> cells = new ArrayList<>();
        for (Version row : rows) {
            Noted noted = byName.getOrDefault(name(row), new Noted("", false));
            for (String position : StringUtils.split(noted.positions())) {
                cells.add(new Cell(row, fields.get(Integer.parseInt(position)).name(), noted.isEdited()));
            }
        }
        return cells;
    }

    private boolean isUnloaded(Version row, Field field, MemberRewinder.Past replayed, MemberRewinder.Past earlier) {
        int slot = field.slot();
        // A column that joined later starts out empty.
        // Where the undone load's digests were checked, they show that nobody has emptied the cell.
        boolean mayBeEmptied =
                wasAlwaysLoaded(field.name()) && !replayed.checked().contains(row, slot);
        return (row.values().get(slot) != null || earlier.edited() || mayBeEmptied)
                && !replayed.loaded().contains(row, slot)
                && !(earlier.isIntact() && earlier.loaded().contains(row, slot));
    }

    /** Unlike its address, this stays the same when the table gains a column. */
    private String name(Version row) {
        return row.id() == Version.NO_ID
                ? wide.rules().key().show(row.values()) + " " + row.period()
                : Long.toString(row.id());
    }
}
