package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.history.Key;
import dev.dimload.history.Period;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.source.SourceRow;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Finds the versions behind a business key: in a dimension, a calendar, or a table that no feed loads. */
public interface SurrogateKeyResolver {
    String name();

    /** The business key in a row, or null where it is empty. Runs on the parsing thread. */
    @Nullable
    Values key(SourceRow row, List<CellReader> cells) throws BadRow;

    /** For each key, the versions that a fact can take; none for a key that is missing. */
    List<List<Version>> find(List<Values> keys);

    /** For each of these members' keys, the version of a fact with no time that this load brought, by today's history. */
    default List<Version> newestAt(List<Values> keys, long load) {
        return find(keys).stream()
                .map(versions -> VersionSelector.at(versions, null))
                .toList();
    }

    /** Tells how many keys the whole load will probably ask for. */
    default void expect(long keys) {}

    default boolean canInfer() {
        return false;
    }

    /** Like {@link #find}, but adds a placeholder for each key that is missing. */
    default List<List<Version>> infer(List<Values> keys) {
        return find(keys);
    }

    /** A form of a key that is equal for equal keys. */
    default Values normal(Values key) {
        return key;
    }

    /** Called once the facts are written. */
    default void finish() {}

    /** Makes sure of the unknown member, and tells whether there is one. */
    boolean provideUnknown();

    /** A key that lacks any of its parts is empty. */
    static @Nullable Values read(SourceRow row, List<CellReader> cells, List<TableColumn> key) throws BadRow {
        @Nullable String[] parts = new String[cells.size()];
        boolean empty = false;
        for (int i = 0; i < parts.length; i++) {
            parts[i] = cells.get(i).value(row, key.get(i).type());
            empty |= parts[i] == null;
        }
        return empty ? null : new Values(parts);
    }

    /** A member that has one version for all time. */
    static Version timeless(long surrogate) {
        return new Version(surrogate, null, Values.NONE, new Period(null, null, true), false);
    }

    static boolean hasUnknown(Session session, Table table, TableColumn surrogate) {
        return session.exists(
                "select 1 from %s where %s = %d".formatted(table.sql(), surrogate.sql(), VersionColumns.UNKNOWN));
    }

    /** Answers lookups from a bounded cache, and asks the table for the rest of a chunk in one query. */
    static final class MemberCache {
        private static final int MOST_MEMBERS = 50_000;

        private final Key key;
        private final KeyProbe probe;
        private final BiFunction<Values, List<@Nullable String[]>, List<Version>> versionsOf;
        private final Map<Values, List<Version>> cache = new HashMap<>();

        MemberCache(Key key, KeyProbe probe, BiFunction<Values, List<@Nullable String[]>, List<Version>> versionsOf) {
            this.key = key;
            this.probe = probe;
            this.versionsOf = versionsOf;
        }

        List<List<Version>> find(List<Values> keys) {
            if (cache.size() > MOST_MEMBERS) {
                cache.clear();
            }
            List<Values> normal = keys.stream().map(key::of).toList();
            Map<Values, Values> missing = new LinkedHashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                if (cache.getOrDefault(normal.get(i), List.of()).isEmpty()) {
                    missing.putIfAbsent(normal.get(i), keys.get(i));
                }
            }
            Iterator<List<@Nullable String[]>> found =
                    probe.find(List.copyOf(missing.values())).iterator();
            missing.forEach((member, asked) -> cache.put(member, versionsOf.apply(asked, found.next())));
            return normal.stream()
                    .map(member -> requireNonNull(cache.get(member)))
                    .toList();
        }
    }
}
