package dev.dimload.dimension.keys;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Arrival;
import dev.dimload.history.Coverage;
import dev.dimload.history.Edit;
import dev.dimload.history.Fold;
import dev.dimload.history.Observation;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.ledger.Ledger;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Adds the rows that stand in for a member: an inferred member for a key that is not known yet, and the unknown member. */
final class Placeholders {
    private static final LocalDate VALID_FROM = LocalDate.of(1900, 1, 1);

    private final DimensionTable dimension;
    private final IssuedKeys issued;
    private final VersionStore versions;

    Placeholders(Session session, DimensionTable dimension, Consumer<String> notes) {

        this.dimension = dimension;
        this.issued = new IssuedKeys(session, dimension.feed().name());
        this.versions = new VersionStore(session, dimension, notes);
    }

    /** Gives the new rows, in the order of the keys. */
    List<Version> infer(List<Values> keys, Ledger.Ticket ticket) {
        List<Version> rows = versions.numbered(rows(keys));
        insert(rows, ticket);
        remember(rows);
        return rows;
    }

    /** Puts lost ones back under the surrogate keys that they had. */
    void restore(Map<Long, Values> keys, Ledger.Ticket ticket) {
        Iterator<Long> ids = keys.keySet().iterator();
        insert(
                rows(List.copyOf(keys.values())).stream()
                        .map(row -> row.withId(ids.next()))
                        .toList(),
                ticket);
    }

    /** No file need hold a placeholder's key, so the ledger does. */
    void remember(List<Version> rows) {
        int parts = dimension.key().size();
        issued.insertPlaceholders(rows.stream()
                .<@Nullable String[]>map(row -> ArrayUtils.add(row.values().copy(parts), Long.toString(row.id())))
                .toList());
    }

    private List<Version> rows(List<Values> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        Version template = template(true);
        return keys.stream()
                .map(key -> {
                    @Nullable
                    String[] slots = template.values().copy(dimension.rules().width());
                    dimension.rules().key().fields().forEach(field -> slots[field.slot()] = key.get(field.slot()));
                    return template.with(new Values(slots));
                })
                .toList();
    }

    void addUnknown(Ledger.Ticket ticket) {
        insert(List.of(template(false).withId(VersionColumns.UNKNOWN)), ticket);
    }

    /** SQL that turns a stored row into a placeholder. */
    String assignments() {
        if (!dimension.system().canInfer()) {
            throw new Refusal("facts still point at a member that would be left with no version, and "
                    + dimension.table().name()
                    + " has no inferred flag to keep it as a placeholder; undo the fact loads first");
        }
        return versions.assignments(template(true));
    }

    private void insert(List<Version> rows, Ledger.Ticket ticket) {
        versions.apply(rows.stream().map(row -> dimension.audit().stamp(new Edit(null, row), ticket)));
    }

    private Version template(boolean inferred) {
        ZoneId zone = dimension.feed().zone();
        @Nullable String[] slots = new String[dimension.rules().observedWidth()];
        for (int slot = inferred ? dimension.key().size() : 0; slot < slots.length; slot++) {
            slots[slot] = dimension.placeholder(slot, "a fact needs a stand-in member");
        }
        Instant from = VALID_FROM.atStartOfDay(zone).toInstant();
        Observation observation = new Observation(
                from, Observation.Presence.PRESENT, new Values(slots), Coverage.WHOLE, new Arrival(0, from));
        Version first = Fold.first(dimension.rules(), observation);
        return new Version(Version.NO_ID, null, first.values(), first.period(), inferred);
    }
}
