package dev.dimload.ledger;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.feed.TableName;
import dev.dimload.history.Values;
import dev.dimload.source.LazyIterator;
import dev.dimload.value.ColumnType;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.stream.Streams;

/**
 * What loads wrote to the columns that have since left their feed. A replay writes the journal anew without those
 * columns, so only these digests can still tell a load's value from a hand edit.
 */
public record FormerValues(Session session, String feed) {
    private static final int ROWS_A_BATCH = 10_000;

    /** The columns of a digest: those that tell rows apart, and then the former one. */
    private record Form(long id, List<TableColumn> columns) {
        TableColumn former() {
            return columns.get(columns.size() - 1);
        }

        /** The rows that have a value in the former column. {@code from} ends with a condition. */
        String query(String from) {
            return "select " + Sql.list(columns, TableColumn::text) + from + " and t." + former().sql()
                    + " is not null";
        }

        /** Of the cells from {@code start} on. The ledger stores it, so it must never change. */
        long digest(Values row, int start) {
            HashStream64 hash = Hashing.komihash5_0().hashStream();
            for (int i = 0; i < columns.size(); i++) {
                String cell = row.get(start + i);
                // A number stays the same when its column is given more decimals.
                boolean isNumber = columns.get(i).type().isExactNumber();
                hash.putNullable(
                        isNumber ? ColumnType.NUMERIC.normal(cell) : cell, (text, sink) -> sink.putString(text));
            }
            return hash.getAsLong();
        }
    }

    /** Enters these rows' values in a column. {@code identity} tells the rows apart. */
    public void insert(RowFilter rows, List<TableColumn> identity, TableColumn column) {
        insertDigests("dimload.former_value", formOf(identity, column), rows.from(), rows.parameters());
    }

    /** The same for a relation with the table's columns. */
    public void insert(String relation, List<TableColumn> identity, TableColumn column) {
        insertDigests("dimload.former_value", formOf(identity, column), allOf(relation), List.of());
    }

    /** Those of these rows that have a value in the column which is not entered here, each by its {@code naming} columns. */
    public Stream<String> notWritten(RowFilter rows, TableColumn column, List<TableColumn> naming) {
        List<Form> forms = forms(rows.table()).stream()
                .filter(form -> form.former().equals(column))
                .toList();
        List<TableColumn> read = Stream.concat(naming.stream(), forms.stream().flatMap(form -> form.columns().stream()))
                .toList();
        Iterator<Values> stored = session.cursor(
                "select " + Sql.list(read, TableColumn::text)
                        + rows.and("t." + column.sql() + " is not null").from(),
                row -> Results.values(row, read.size()),
                rows.parameters().toArray());
        return Streams.of(LazyIterator.batches(stored, ROWS_A_BATCH))
                .flatMap(batch -> unknown(batch, forms, naming.size()))
                .map(row -> row.range(0, naming.size()).toString());
    }

    /**
     * Keeps as many of each digest as the table has rows with it, since one that is left over could give an erased value
     * away, or fit a later edit. Where the table has more such rows than loads wrote, one is an edit, and none is kept.
     */
    public void reconcile(Table table) {
        if (!session.exists("select 1 from dimload.former_column where feed = ?", feed)) {
            return;
        }
        String present = session.temporaryTable("select * from dimload.former_value limit 0");
        forms(table).forEach(form -> insertDigests(present, form, allOf(table.sql()), List.of()));
        session.update("analyze " + present);
        session.update("""
                delete from dimload.former_value where ctid in (
                    select place
                    from (select v.ctid as place, v.*, row_number() over same as nth, count(*) over same as written
                          from dimload.former_value v join dimload.former_column c on c.id = v.column_id where c.feed = ?
                          window same as (partition by column_id, digest)) kept
                    left join (select column_id, digest, count(*) as found from %s group by 1, 2) present using (column_id, digest)
                    where found is null or nth > found or found > written)""".formatted(present), feed);
    }

    /** For an undo, which cannot take back what its load wrote to these columns. Nothing once the table has none. */
    public Optional<String> noteForUndo(TableName table, long load) {
        List<String> written = new FeedStates(session, feed).formerColumnsOf(load);
        List<String> columns = Catalog.find(session, table).stream()
                .flatMap(found -> forms(found).stream())
                .filter(form -> session.exists("select 1 from dimload.former_value where column_id = ?", form.id()))
                .map(form -> form.former().name())
                .filter(written::contains)
                .distinct()
                .sorted()
                .toList();
        return columns.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "values in columns that have left the feed were not taken back: " + MessageText.list(columns));
    }

    /** Forgets each column that all the loads in force have, whose journal covers it again. */
    public void forgetUnneeded() {
        session.update("""
                with gone as (
                    delete from dimload.former_column c where feed = ? and not exists (
                        select 1 from dimload.state s where s.feed = c.feed and c.columns[cardinality(c.columns)] <> all (s.columns))
                    returning id)
                delete from dimload.former_value where column_id = any (array(select id from gone))""", feed);
    }

    /** Each row has the cells of one form after another, from {@code start} on. Any one form may account for it. */
    private Stream<Values> unknown(List<Values> batch, List<Form> forms, int start) {
        if (forms.isEmpty() || batch.isEmpty()) {
            return batch.stream();
        }
        Form form = forms.get(0);
        List<Values> left = session.list(
                """
                select n from unnest(?::bigint[]) with ordinality as u(digest, n)
                where (select 1 from dimload.former_value v where v.column_id = ? and v.digest = u.digest limit 1) is null""",
                row -> batch.get(row.getInt(1) - 1),
                batch.stream().mapToLong(row -> form.digest(row, start)).toArray(),
                form.id());
        return unknown(
                left, forms.subList(1, forms.size()), start + form.columns().size());
    }

    private Form formOf(List<TableColumn> identity, TableColumn column) {
        List<TableColumn> columns =
                Stream.concat(identity.stream(), Stream.of(column)).toList();
        List<String> names = TableColumn.names(columns);
        String known = "select id from dimload.former_column where feed = ? and columns = ?::text[]";
        String added = "insert into dimload.former_column (feed, columns) values (?, ?) returning id";
        long id = session.first(known, row -> row.getLong(1), feed, names)
                .orElseGet(() -> session.number(added, feed, names));
        return new Form(id, columns);
    }

    /** Those for which the table still has all the columns. */
    private List<Form> forms(Table table) {
        Map<String, List<String>> names = session.map(
                "select id, columns from dimload.former_column where feed = ?",
                row -> Results.texts(row, "columns"),
                feed);
        return names.entrySet().stream()
                .filter(form -> form.getValue().stream()
                        .allMatch(name -> table.column(name).isPresent()))
                .map(form -> new Form(Long.parseLong(form.getKey()), table.require(form.getValue())))
                .toList();
    }

    private void insertDigests(String target, Form form, String from, List<Object> parameters) {
        Iterator<Long> digests = session.cursor(
                form.query(from),
                row -> form.digest(Results.values(row, form.columns().size()), 0),
                parameters.toArray());
        LazyIterator.batches(digests, ROWS_A_BATCH)
                .forEachRemaining(batch -> session.update(
                        "insert into " + target + " select ?, unnest(?::bigint[])",
                        form.id(),
                        batch.stream().mapToLong(Long::longValue).sorted().toArray()));
    }

    private static String allOf(String relation) {
        return " from " + relation + " t where true";
    }
}
