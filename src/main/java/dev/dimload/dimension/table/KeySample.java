package dev.dimload.dimension.table;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.history.Key;
import dev.dimload.ledger.KnownTable;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A few of a dimension's surrogate keys with their members, by which a later load knows that these are still its rows. */
public final class KeySample {
    private static final int ROWS = 48;

    private final Session session;
    private final DimensionTable dimension;
    private final TableColumn surrogate;

    public KeySample(Session session, DimensionTable dimension, TableColumn surrogate) {
        this.session = session;
        this.dimension = dimension;
        this.surrogate = surrogate;
    }

    /** From the lowest key to the highest. Without an index to spread them by, the highest ones. */
    public List<KnownTable.SampleRow> take() {
        String members = "from %s t where %s".formatted(dimension.table().sql(), dimension.isMember());
        if (!dimension.table().isIndexedOn(List.of(surrogate.name()))) {
            return rows("select t.%1$s %2$s and t.%1$s is not null order by 1 desc limit %3$d"
                    .formatted(surrogate.sql(), members, ROWS));
        }
        return rows("""
                select (select t.%1$s %2$s and t.%1$s >= (lowest + (highest - lowest::numeric) * step / %3$d)::bigint order by 1 limit 1)
                from (select min(t.%1$s), max(t.%1$s) %2$s) ends (lowest, highest), generate_series(0, %3$d) step""".formatted(surrogate.sql(), members, ROWS - 1));
    }

    /**
     * Whether these are other rows than were sampled. People delete a member or mend its key by hand, so a few
     * differences beside rows that nobody has touched do not count, unless two members have traded their keys.
     */
    public boolean isReplaced(List<KnownTable.SampleRow> sample) {
        Map<Long, KnownTable.SampleRow> now =
                rows(
                                "select unnest(?::bigint[])",
                                sample.stream()
                                        .mapToLong(KnownTable.SampleRow::id)
                                        .toArray())
                        .stream()
                        .collect(toMap(KnownTable.SampleRow::id, row -> row, (one, other) -> one));
        Set<Long> members = sample.stream().map(KnownTable.SampleRow::key).collect(toSet());
        int same = 0;
        int changed = 0;
        boolean untouched = false;
        boolean traded = false;
        for (KnownTable.SampleRow before : sample) {
            KnownTable.SampleRow row = now.get(before.id());
            if (row != null && row.key() == before.key()) {
                same++;
                untouched |= row.writer() == before.writer();
            } else if (row != null) {
                changed++;
                traded |= members.contains(row.key())
                        && sample.stream()
                                .filter(other -> other.key() == row.key())
                                .noneMatch(other -> now.containsKey(other.id())
                                        && now.get(other.id()).key() == other.key());
            }
        }
        return same == 0 || changed > same || traded || (changed > 0 && !untouched);
    }

    private List<KnownTable.SampleRow> rows(String ids, Object... parameters) {
        int parts = dimension.key().size();
        return session.list(
                "select %s, %s, t.xmin::text::bigint from %s t where t.%s = any (array(%s)) and %s order by %d"
                        .formatted(
                                Sql.list(dimension.key().columns(), TableColumn::text),
                                dimension.system().id(),
                                dimension.table().sql(),
                                surrogate.sql(),
                                ids,
                                dimension.isMember(),
                                parts + 1),
                row -> new KnownTable.SampleRow(
                        row.getLong(parts + 1), hash(Results.cells(row, parts)), row.getLong(parts + 2)),
                parameters);
    }

    /** The ledger stores it, so it must never change. Neither the order of the parts nor {@code key_case} affects it. */
    private static long hash(@Nullable String[] key) {
        return Arrays.stream(key)
                .mapToLong(part -> Hashing.komihash5_0()
                        .hashCharsToLong(Key.lower(String.valueOf(part).strip())))
                .sum();
    }
}
