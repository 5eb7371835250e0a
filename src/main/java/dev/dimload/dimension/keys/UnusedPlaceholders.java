package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.ledger.HandValues;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.UndoDelete;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Removes the placeholders that a dimension's own lookups have let go of. */
record UnusedPlaceholders(Session session, DimensionTable dimension) {
    /** Of these rows. One stays if anything points at it, or if someone has put a value in it. */
    void remove(long[] ids) {
        String name = dimension.feed().name();
        LongHashSet unused = stored(ids, "{isInferred}");
        if (unused.isEmpty()) {
            return;
        }
        for (FactForeignKey key : FactForeignKey.all(session, name)) {
            session.list(key.keys("f.id = any (?)"), row -> row.getLong(1), unused.toArray())
                    .forEach(unused::remove);
        }
        editedByHand(filter(unused)).forEach(unused::remove);
        UndoDelete.run(session, filter(unused));
        LongHashSet left = stored(ids, "true");
        new IssuedKeys(session, name)
                .forgetPlaceholders(
                        LongStream.of(ids).filter(id -> !left.contains(id)).toArray());
    }

    private List<Long> editedByHand(RowFilter rows) {
        HandValues values = new HandValues(
                session,
                dimension.feed().name(),
                List.of(dimension.system().surrogate().orElseThrow()));
        List<TableColumn> own = new ArrayList<>(dimension.filledColumns());
        own.removeAll(dimension
                .slots()
                .subList(dimension.key().size(), dimension.rules().observedWidth()));
        return values.columnsAtStake(rows, own).stream()
                .flatMap(column -> values.rowsWithOne(withoutPlaceholderValue(rows, column), column))
                .map(id -> new BigDecimal(id).longValueExact())
                .toList();
    }

    private RowFilter withoutPlaceholderValue(RowFilter rows, TableColumn column) {
        int slot = dimension.slots().indexOf(column);
        return slot < 0 || !dimension.hasPlaceholder(slot)
                ? rows
                : rows.otherThan(
                        column, requireNonNull(dimension.placeholder(slot, "a lookup needs a stand-in member")));
    }

    private LongHashSet stored(long[] ids, String condition) {
        String sql = dimension.sql("select {id} from {table} t where t.{surrogate} = any (?) and " + condition);
        LongHashSet found = new LongHashSet();
        session.list(sql, row -> row.getLong(1), ids).forEach(found::add);
        return found;
    }

    private RowFilter filter(LongHashSet ids) {
        return RowFilter.where(dimension.table(), dimension.sql("t.{surrogate} = any (?)"), ids.toArray());
    }
}
