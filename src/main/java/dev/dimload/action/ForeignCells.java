package dev.dimload.action;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Attribute;
import dev.dimload.history.Field;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a dimension's own columns whose values no load in force is known to have written: those from before
 * dimload, those in rows from before their column joined the feed, and edits of what the loads before a replay wrote.
 * They are found while the table is rewound, and asked for while it is merged.
 */
final class ForeignCells {
    private final Session session;
    private final DimensionTable wide;
    private final List<Field> fields;
    private final boolean someLoadLacksAColumn;
    private final String table;
    private final List<@Nullable String[]> unwritten = new ArrayList<>();
    private final Set<String> edited = new HashSet<>();
    private boolean isEmpty = true;

    /** {@code wide} is the same table with its former columns as slots. */
    ForeignCells(Session session, DimensionTable live, DimensionTable wide) {
        this.session = session;
        this.wide = wide;
        List<String> names = live.rules().attributes().stream()
                .flatMap(Attribute::ownFields)
                .map(Field::name)
                .toList();
        this.fields = wide.rules().fields().stream()
                .filter(field -> names.contains(field.name()))
                .toList();
        this.someLoadLacksAColumn = new FeedStates(session, live.feed().name())
                .all().stream().anyMatch(load -> !load.shape().columns().containsAll(names));
        this.table = session.temporaryTable("select '' collate \"C\" as version, '' as positions limit 0");
        session.update("create index on " + table + " (version)");
    }

    /** {@code replayed} is the member before the loads that are done again, and {@code earlier} is it before all loads. */
    void note(List<Version> stored, MemberRewinder.Past replayed, MemberRewinder.Past earlier) {
        if (earlier.rows().isEmpty() && earlier.isIntact() && !someLoadLacksAColumn) {
            return;
        }
        for (Version row : stored) {
            // Where an edit is certain, it may also have emptied a cell.
            String positions = IntStream.range(0, fields.size())
                    .filter(position -> {
                        int slot = fields.get(position).slot();
                        return (row.values().get(slot) != null || earlier.edited())
                                && !replayed.loaded().contains(row, slot)
                                && !(earlier.isIntact() && earlier.loaded().contains(row, slot));
                    })
                    .mapToObj(Integer::toString)
                    .collect(joining(" "));
            if (!positions.isEmpty() && !row.inferred()) {
                unwritten.add(Results.row(name(row), positions));
            }
            if (earlier.edited()) {
                edited.add(name(row));
            }
        }
    }

    void flush() {
        isEmpty &= unwritten.isEmpty();
        session.updateFrom("insert into " + table + " select c0, c1 from %s", unwritten);
        unwritten.clear();
    }

    /** For each column by its name, those of these stored rows that have such a cell in it. */
    Map<String, List<Version>> among(List<Version> rows) {
        Map<String, List<Version>> found = new LinkedHashMap<>();
        if (isEmpty || rows.isEmpty()) {
            return found;
        }
        Map<String, String> positions = session.byIndex(() -> session.map(
                "select version, string_agg(positions, ' ') from " + table + " where version = any (?) group by 1",
                row -> row.getString(2),
                rows.stream().map(this::name).toList()));
        for (Version row : rows) {
            for (String position : StringUtils.split(positions.getOrDefault(name(row), ""))) {
                found.computeIfAbsent(fields.get(Integer.parseInt(position)).name(), any -> new ArrayList<>())
                        .add(row);
            }
        }
        return found;
    }

    /** Whether the digests of the loads before the replay show that its member was edited. */
    boolean isEdited(Version row) {
        return edited.contains(name(row));
    }

    /** Unlike its address, this stays the same when the table gains a column. */
    private String name(Version row) {
        return row.id() == Version.NO_ID
                ? wide.rules().key().show(row.values()) + " " + row.period()
                : Long.toString(row.id());
    }
}
