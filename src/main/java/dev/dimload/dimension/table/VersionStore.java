package dev.dimload.dimension.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dimload.history.Edit;
import dev.dimload.history.Period;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableWriter;
import dev.dimload.warehouse.UndoDelete;
import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes a dimension's rows, a batch at a time. */
public final class VersionStore {
    public static final int FEW = 8;

    /** Which of a member's rows are read. */
    public enum Scope {
        FIRST_FEW,
        /** The current one, and the empty intervals, which may lie after its start. */
        CURRENT,
        ALL
    }

    private final DimensionTable dimension;
    private final Session session;
    private final List<String> selected;
    private final KeyProbe probe;
    private final TableWriter writer;
    private final @Nullable SurrogateKeyAllocator surrogates;
    private final int width;
    private final int addressCell;

    public VersionStore(Session session, DimensionTable dimension, Consumer<String> notes) {
        this.dimension = dimension;
        this.width = dimension.rules().width();
        VersionColumns system = dimension.system();
        this.session = session;
        this.selected = new ArrayList<>(
                dimension.slots().stream().map(TableColumn::text).toList());
        selected.addAll(List.of(system.isEmpty(), system.hasWrongEnd()));
        selected.addAll(system.selected());
        this.addressCell = selected.size();
        RowAddress address = RowAddress.of(dimension.table());
        selected.addAll(address.texts());
        this.probe = new KeyProbe(session, dimension.key(), selected, system.isMember());
        this.writer = new TableWriter(address, dimension.writtenColumns());
        this.surrogates = system.surrogate()
                .map(column -> new SurrogateKeyAllocator(session, dimension.table(), column, notes))
                .orElse(null);
    }

    /** The same table through another session. */
    public VersionStore on(Session other) {
        return new VersionStore(other, dimension, note -> {});
    }

    /** Each member's rows, whatever state they are in. */
    public List<List<Version>> of(List<Values> keys) {
        return probe.find(keys).stream()
                .map(rows -> rows.stream().map(this::version).toList())
                .toList();
    }

    /** Each member's rows. Refuses a member that a load would make worse. */
    public List<List<Version>> soundOf(List<Values> keys, Scope scope) {
        String narrowing = switch (scope) {
            case FIRST_FEW -> "limit " + FEW;
            case CURRENT -> "where t.s" + (width + 2 + VersionColumns.CURRENT_CELL) + " or t.s" + width;
            case ALL -> "";
        };
        List<List<Version>> members = new ArrayList<>(keys.size());
        for (List<@Nullable String[]> found : probe.find(keys, narrowing)) {
            List<Version> rows = new ArrayList<>(found.size());
            int current = 0;
            for (@Nullable String[] cells : found) {
                Version row = version(cells);
                if (VersionColumns.isTrue(cells[width + 1])) {
                    throw dimension.refusal(
                            row.values(), dimension.system().wrongEnd(cells[width + 2 + VersionColumns.END_CELL]));
                }
                if (row.period().current() && ++current > 1) {
                    throw dimension.refusal(row.values(), HistoryCheck.doubled(dimension));
                }
                rows.add(row);
            }
            checkEnds(rows);
            members.add(rows);
        }
        return members;
    }

    /** The rows with these surrogate keys, both ends included. */
    public Iterator<Version> between(long first, long last) {
        String sql = dimension.sql(
                "select {} from {table} t where t.{surrogate} between ? and ?", String.join(", ", selected));
        return session.cursor(sql, row -> version(Results.cells(row, selected.size())), first, last);
    }

    /** Read as inclusive, an end that is really exclusive reaches into the next version. */
    private void checkEnds(List<Version> rows) {
        if (dimension.system().endStep().isZero()) {
            return;
        }
        List<Version> inOrder = VersionSelector.candidates(rows);
        for (int i = 1; i < inOrder.size(); i++) {
            Period earlier = inOrder.get(i - 1).period();
            if (earlier.end().isAfter(inOrder.get(i).period().start())) {
                throw dimension.refusal(
                        inOrder.get(i).values(),
                        "one of its versions does not end before the next starts, as system.inclusive_end says; mend the row");
            }
        }
    }

    /** Keeps the surrogate keys up to this one from being drawn. */
    public void skipPast(long key) {
        if (surrogates != null && key > 0) {
            surrogates.skipPast(key);
        }
    }

    /** Gives new rows their surrogate keys, where the table has them. */
    public List<Version> numbered(List<Version> rows) {
        return surrogates == null ? rows : withIds(rows, surrogates.draw(rows.size()));
    }

    /** The same for one of a load's batches, after the last of which {@link #returnSpareKeys} must follow. */
    public List<Version> numberedInBatch(List<Version> rows) {
        return surrogates == null ? rows : withIds(rows, surrogates.drawAhead(rows.size()));
    }

    public void returnSpareKeys() {
        if (surrogates != null) {
            surrogates.returnSpare();
        }
    }

    private static List<Version> withIds(List<Version> rows, long[] ids) {
        List<Version> numbered = new ArrayList<>(rows.size());
        for (Version row : rows) {
            numbered.add(row.withId(ids[numbered.size()]));
        }
        return numbered;
    }

    /** One statement for edits that are all inserts, or all updates. Nothing where they change nothing. */
    public Optional<Write> write(List<Edit> edits) {
        // By surrogate key, which is roughly the order of the table's pages.
        List<Edit> sorted = edits.stream()
                .sorted(Comparator.comparingLong(edit -> edit.after().id()))
                .toList();
        if (!sorted.isEmpty() && sorted.get(0).before() == null) {
            return Optional.of(writer.insert(sorted.stream()
                    .<@Nullable String[]>map(edit -> cells(edit.after()))
                    .toList()));
        }
        return writer.update(sorted.stream()
                .map(edit -> {
                    Version before = requireNonNull(edit.before());
                    return new TableWriter.Update(requireNonNull(before.address()), cells(before), cells(edit.after()));
                })
                .toList());
    }

    /** The same, outside a route. */
    public void apply(Stream<Edit> edits) {
        write(edits.toList()).ifPresent(write -> write.run(session));
    }

    public void takeBack(List<Version> rows) {
        dimension.table().expecting(rows.size()).accept(UndoDelete.run(session, filter(rows)));
    }

    public RowFilter filter(List<Version> rows) {
        return writer.at(rows.stream().map(row -> requireNonNull(row.address())).toList());
    }

    /** SQL that sets every column but the key, the surrogate key and the audit columns as this row has it. */
    public String assignments(Version row) {
        @Nullable String[] cells = cells(row);
        return IntStream.range(dimension.key().size(), cells.length)
                .filter(cell -> cell < dimension.rules().fields().size() || cell > width)
                .mapToObj(cell -> {
                    String value = cells[cell];
                    return writer.columns().get(cell).sql() + " = " + (value == null ? "null" : Sql.literal(value));
                })
                .collect(joining(", "));
    }

    private @Nullable String[] cells(Version row) {
        @Nullable String[] cells = row.values().copy(writer.columns().size());
        dimension.system().write(row, cells, width);
        return cells;
    }

    private Version version(@Nullable String[] cells) {
        Values address = new Values(Arrays.copyOfRange(cells, addressCell, cells.length));
        return dimension.system().read(cells, width + 2, address, new Values(Arrays.copyOf(cells, width)));
    }
}
