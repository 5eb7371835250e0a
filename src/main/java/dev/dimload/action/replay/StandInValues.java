package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;

import dev.dimload.action.replay.Differences.Change;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives the inferred members and the unknown member today's {@code placeholder} values, since no input makes their rows. */
record StandInValues(Session session, DimensionTable dimension, Differences differences) {
    private static final int SAMPLED_PER_COLUMN = 3;

    /** It fills only empty cells, because any other value may have been typed. */
    void fill() {
        long[] ids = standIns();
        if (ids.length == 0) {
            return;
        }
        Map<TableColumn, String> values = new LinkedHashMap<>();
        dimension
                .placeholderValues()
                .forEach((slot, value) -> values.put(dimension.slots().get(slot), value));
        String anyEmpty = values.keySet().stream()
                .map(column -> column.sql() + " is null")
                .collect(joining(" or "));
        String rows = dimension.sql("t.{surrogate} = any (?) and ({})", anyEmpty);
        long count = session.number(dimension.sql("select count(*) from {table} t where {}", rows), ids);
        if (count > 0) {
            if (differences.count(Change.CHANGED, count)) {
                values.forEach((column, value) -> describe(ids, column, value));
            }
            String assignments = Sql.list(
                    values.entrySet(),
                    cell -> "%1$s = coalesce(%1$s, %2$s)"
                            .formatted(cell.getKey().sql(), literal(cell.getKey(), cell.getValue())));
            long written = session.update(dimension.sql("update {table} t set {} where {}", assignments, rows), ids);
            dimension.table().expecting(count).accept(written);
        }
        values.forEach((column, value) -> noteOtherValues(ids, column, value));
    }

    /** None unless a column has a placeholder. In a table that dimload did not create, only those that it has added. */
    private long[] standIns() {
        if (dimension.system().surrogate().isEmpty()
                || IntStream.range(dimension.key().size(), dimension.read().size())
                        .noneMatch(dimension::hasPlaceholder)) {
            return new long[0];
        }
        String sql =
                dimension.sql("select {id} from {table} t where {isInferred} or {id} = {}", VersionColumns.UNKNOWN);
        long[] ids = session.list(sql, row -> row.getLong(1)).stream()
                .mapToLong(Long::longValue)
                .toArray();
        return dimension.table().owned()
                ? ids
                : new IssuedKeys(session, dimension.feed().name()).placeholdersAmong(ids);
    }

    private void describe(long[] ids, TableColumn column, String value) {
        String sql = """
                select case when {isMember} then concat_ws(', ', {keyTexts}) else 'the unknown member' end
                from {table} t where t.{surrogate} = any (?) and t.{} is null order by {id} limit {}""";
        session.list(dimension.sql(sql, column.sql(), SAMPLED_PER_COLUMN), row -> row.getString(1), ids)
                .forEach(member -> differences.describe(Change.CHANGED, member, column.name(), null, value));
    }

    private void noteOtherValues(long[] ids, TableColumn column, String value) {
        String sql = "select count(*) from {table} t where t.{surrogate} = any (?) and {} <> {}::text";
        long others = session.number(dimension.sql(sql, column.text(), literal(column, value)), ids);
        if (others > 0) {
            differences.note(
                    "%s is not its placeholder in %s, and stays since it may have been typed; to change it, empty it and replay"
                            .formatted(column.name(), MessageText.count(others, "stand-in member")));
        }
    }

    private static String literal(TableColumn column, String value) {
        return Sql.literal(value) + "::" + column.type().sql();
    }
}
