package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.warehouse.TableWriter;
import dev.dimload.warehouse.TimeColumn;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One good row on its way: the lookups fill its last cells, and a keyed feed may find it stored. */
final class Fact {
    private final long line;
    private final @Nullable String[] cells;
    private final @Nullable Values[] keys;
    private final @Nullable Version[] taken;
    private @Nullable Instant time;
    private TableWriter.@Nullable Update update;

    /** A key is null where it is empty. */
    Fact(long line, @Nullable String[] cells, @Nullable Values[] keys, @Nullable Instant time) {
        this.line = line;
        this.cells = cells;
        this.keys = keys;
        this.time = time;
        this.taken = new Version[keys.length];
    }

    long line() {
        return line;
    }

    @Nullable
    String[] cells() {
        return cells;
    }

    Values values() {
        return new Values(cells);
    }

    @Nullable
    Values key(int lookup) {
        return keys[lookup];
    }

    @Nullable
    Instant time() {
        return time;
    }

    /** After its time cell has been filled from elsewhere than the file. */
    void readTime(TimeColumn column, int cell) {
        String text = cells[cell];
        time = text == null ? null : column.read(text);
    }

    boolean isResolved(int lookup) {
        return taken[lookup] != null;
    }

    Version taken(int lookup) {
        return requireNonNull(taken[lookup]);
    }

    void resolve(int lookup, Version version) {
        taken[lookup] = version;
        cells[cells.length - keys.length + lookup] = Long.toString(version.id());
    }

    /** The stored row with the same key, if there is one. */
    TableWriter.@Nullable Update update() {
        return update;
    }

    void updates(TableWriter.Update stored) {
        update = stored;
    }
}
