package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.FeedState;
import dev.dimload.load.BadRow;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One lookup column of a dimension. What it holds follows from the rest of its row, so no journal keeps it. */
final class LookupColumn {
    private final Session session;
    private final DimensionTable dimension;
    private final OpenLookup lookup;
    private final StoredKey key;
    private final TableColumn column;
    private Instant latest = Instant.MIN;

    /** {@code key} is null where it is empty, and where the row is no version that anything could pick. */
    private record Row(
            Version version, @Nullable Values key, @Nullable String held) {
        boolean holds(long id) {
            return Long.toString(id).equals(held);
        }
    }

    LookupColumn(Session session, DimensionTable dimension, OpenLookup lookup) {
        this.session = session;
        this.dimension = dimension;
        this.lookup = lookup;
        this.key = new StoredKey(dimension, lookup);
        this.column = dimension.table().require(lookup.lookup().column());
    }

    /**
     * Points these rows at the versions of their starts, and tells how many changed. {@code overwritten} is given each row
     * that pointed at another member or version.
     */
    long resolve(SurrogateKeys rows, Consumer<Version> overwritten) {
        LongAdder changed = new LongAdder();
        rows.forEachChunk(ids -> changed.add(resolve(ids, overwritten)));
        return changed.sum();
    }

    private long resolve(long[] ids, Consumer<Version> overwritten) {
        List<Row> rows = read(ids);
        Iterator<List<Version>> found =
                find(rows.stream().filter(row -> row.key() != null).toList());
        List<@Nullable String[]> changes = new ArrayList<>();
        for (Row row : rows) {
            Version taken = choose(row, row.key() == null ? List.of() : found.next());
            String id = taken == null ? null : Long.toString(taken.id());
            if (!Objects.equals(id, row.held())) {
                changes.add(Results.row(Long.toString(row.version().id()), id));
                Optional.ofNullable(taken).ifPresent(lookup::count);
                if (row.held() != null && !row.holds(VersionColumns.UNKNOWN)) {
                    overwritten.accept(row.version());
                }
            } else if (taken != null) {
                lookup.keep(taken);
            }
        }
        if (!changes.isEmpty()) {
            String sql = "update {table} t set {} = u.c1::bigint from {} where t.{surrogate} = u.c0::bigint";
            long written = session.update(
                    dimension.sql(sql, column.sql(), Sql.unnest(2)),
                    Sql.arrays(changes, IntStream.range(0, 2)).toArray());
            dimension.table().expecting(changes.size()).accept(written);
        }
        return changes.size();
    }

    /** Enters the column among those that follow their dimension's history, as a fact's do. */
    void finish(Consumer<String> notes) {
        lookup.finish(notes);
        if (lookup.lookup().target() instanceof Lookup.OfFeed target) {
            String time = dimension.system().validFrom().map(TableColumn::name).orElse(null);
            Instant mark = time == null ? FactForeignKey.AFTER_ALL_HISTORY : latest.equals(Instant.MIN) ? null : latest;
            DimensionFeed feed = dimension.feed();
            new FactLinks(session)
                    .insert(new FactLinks.Link(feed.name(), target.feed(), column.name(), time, feed.zone(), mark));
        }
    }

    /** Adds the placeholders that these rows need. */
    private Iterator<List<Version>> find(List<Row> rows) {
        List<Values> keys = rows.stream().map(row -> requireNonNull(row.key())).toList();
        List<List<Version>> found = lookup.find(keys);
        boolean infers = lookup.lookup().missing() == Lookup.Missing.INFER
                && lookup.target().canInfer();
        return (infers && found.contains(List.<Version>of()) ? lookup.target().infer(keys) : found).iterator();
    }

    private @Nullable Version choose(Row row, List<Version> candidates) {
        Version version = row.version();
        if (!isVersion(version)) {
            return null;
        }
        latest = requireNonNull(FeedState.later(latest, version.period().from()));
        if (!candidates.isEmpty()) {
            return among(candidates, row);
        }
        String obstacle = lookup.obstacle(row.key());
        if (row.key() == null && (obstacle != null || lookup.lookup().looksIn(dimension.feed()))) {
            // The top of a hierarchy has no parent, not even an unknown one. Nor has a key that was erased.
            return null;
        }
        if (obstacle != null) {
            throw dimension.refusal(
                    version.values(),
                    key.names() + " " + MessageText.value(key.show(version.values())) + " " + obstacle);
        }
        return lookup.target().provideUnknown() ? SurrogateKeyResolver.timeless(VersionColumns.UNKNOWN) : null;
    }

    private Version among(List<Version> candidates, Row row) {
        if (dimension.system().validFrom().isEmpty()) {
            return VersionSelector.at(candidates, null);
        }
        // Where versions have no dates, only the key that the row took tells which one was valid then.
        boolean undated =
                candidates.stream().allMatch(candidate -> candidate.period().from() == null);
        return candidates.stream()
                .filter(candidate -> undated && row.holds(candidate.id()))
                .findFirst()
                .orElseGet(() ->
                        VersionSelector.at(candidates, row.version().period().start()));
    }

    private List<Row> read(long[] ids) {
        int width = dimension.rules().observedWidth();
        List<String> selected = new ArrayList<>();
        dimension.slots().subList(0, width).forEach(slot -> selected.add(slot.text()));
        selected.add("t." + column.sql() + "::bigint::text");
        selected.addAll(dimension.system().selected());
        String sql = "select {} from {table} t where t.{surrogate} = any (?) and {isMember} order by {id}";
        return session
                .list(dimension.sql(sql, String.join(", ", selected)), row -> Results.cells(row, selected.size()), ids)
                .stream()
                .map(cells -> row(dimension.system().read(cells, width + 1, null, new Values(cells)), cells[width]))
                .toList();
    }

    private Row row(Version version, @Nullable String held) {
        try {
            return new Row(version, isVersion(version) ? key.in(version.values()) : null, held);
        } catch (BadRow bad) {
            throw dimension.refusal(version.values(), "for " + column.name() + ", " + bad.sentence());
        }
    }

    private static boolean isVersion(Version row) {
        return !row.inferred() && !row.isEmpty();
    }
}
