package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;

import dev.dimload.action.replay.Differences.Change;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.history.Attribute;
import dev.dimload.history.Field;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Gives the inferred members and the unknown member today's {@code placeholder} values, since no input makes their rows. */
record StandInValues(Session session, DimensionTable dimension) {
    /** It fills only empty cells, because any other value may have been typed. */
    void fill(Differences differences) {
        if (dimension.system().surrogate().isEmpty() || attributes().findAny().isEmpty()) {
            return;
        }
        long[] ids = standIns();
        if (ids.length == 0) {
            return;
        }
        Map<TableColumn, String> literals = literals();
        String assignments = literals.entrySet().stream()
                .map(cell ->
                        "%1$s = coalesce(%1$s, %2$s)".formatted(cell.getKey().sql(), cell.getValue()))
                .collect(joining(", "));
        String anyEmpty = literals.keySet().stream()
                .map(column -> column.sql() + " is null")
                .collect(joining(" or "));
        String update = "update {table} t set {} where t.{surrogate} = any (?) and ({})";
        differences.count(Change.CHANGED, session.update(dimension.sql(update, assignments, anyEmpty), ids));
        literals.forEach((column, literal) -> {
            String sql = "select count(*) from {table} t where t.{surrogate} = any (?) and {} <> {}::text";
            long others = session.number(dimension.sql(sql, column.text(), literal), ids);
            if (others > 0) {
                differences.note(
                        "%s is not its placeholder in %s, and stays since it may have been typed; to change it, empty it and replay"
                                .formatted(column.name(), MessageText.count(others, "stand-in member")));
            }
        });
    }

    /** In a table that dimload did not create, only those that it is known to have added. */
    private long[] standIns() {
        String sql =
                dimension.sql("select {id} from {table} t where {isInferred} or {id} = {}", VersionColumns.UNKNOWN);
        long[] ids = session.list(sql, row -> row.getLong(1)).stream()
                .mapToLong(Long::longValue)
                .toArray();
        return dimension.table().owned()
                ? ids
                : new IssuedKeys(session, dimension.feed().name()).placeholdersAmong(ids);
    }

    private Stream<Attribute> attributes() {
        return dimension.rules().attributes().stream().filter(attribute -> dimension.hasPlaceholder(attribute.slot()));
    }

    /** A Type 6 column's current value takes the same as its column. */
    private Map<TableColumn, String> literals() {
        Map<TableColumn, String> literals = new LinkedHashMap<>();
        attributes().forEach(attribute -> {
            String value = dimension.placeholder(attribute.slot(), "a stand-in member needs a value");
            Stream.concat(Stream.of(attribute.field()), attribute.currentValue().stream())
                    .map(Field::slot)
                    .map(dimension.slots()::get)
                    .forEach(column -> literals.put(
                            column,
                            Sql.literal(Objects.requireNonNull(value)) + "::"
                                    + column.type().sql()));
        });
        return literals;
    }
}
