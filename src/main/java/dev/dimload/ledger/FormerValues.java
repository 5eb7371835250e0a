package dev.dimload.ledger;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.history.Values;
import dev.dimload.source.LazyIterator;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.stream.Streams;

/**
 * What loads wrote to the columns that have since left their feed. A replay writes the journal anew without those
 * columns, so only these digests can still tell a load's value from a hand edit.
 */
public record FormerValues(Session session, String feed) {
    private static final int ROWS_A_BATCH = 10_000;

    /** A former column, which comes last, behind the columns that tell its rows apart. */
    private record Form(long id, List<TableColumn> columns) {}

    /** Rows that are alike in all the columns of some forms. */
    private record Alike(Values cells, long rows) {}

    /** Each row has a text for each column. The last column is the former one, and those before it tell the row. */
    public void insert(List<TableColumn> columns, Iterator<Values> rows) {
        if (rows.hasNext()) {
            insertDigests("dimload.former_value", new Form(idOf(TableColumn.names(columns)), columns), rows);
        }
    }

    /** The same for the rows of a relation that have a value in the former column. */
    public void insertFrom(String relation, List<TableColumn> columns) {
        insert(columns, valuesIn(relation, columns));
    }

    /** Whether it is a former column, in which these rows have only what loads wrote. */
    public boolean isUntouched(RowFilter rows, TableColumn column) {
        List<Form> forms = forms(rows.table()).stream()
                .filter(form -> last(form.columns()).equals(column))
                .toList();
        if (forms.isEmpty()) {
            return false;
        }
        List<TableColumn> all =
                forms.stream().flatMap(form -> form.columns().stream()).toList();
        Iterator<Alike> stored = session.cursor(
                "select %1$s, count(*)%2$s and t.%3$s is not null group by %1$s"
                        .formatted(Sql.list(all, TableColumn::text), rows.from(), column.sql()),
                row -> new Alike(Results.values(row, all.size()), row.getLong(all.size() + 1)),
                rows.parameters().toArray());
        return Streams.of(LazyIterator.batches(stored, ROWS_A_BATCH)).allMatch(batch -> areKnown(batch, forms));
    }

    /** Keeps the digests only of values that the table still has, since a digest can give an erased value away. */
    public void forgetVanished(Table table) {
        if (session.exists("select 1 from dimload.former_column where feed = ?", feed)) {
            String present = session.temporaryTable("select * from dimload.former_value limit 0");
            forms(table).forEach(form -> insertDigests(present, form, valuesIn(table.sql(), form.columns())));
            session.update("analyze " + present);
            session.update("""
                    delete from dimload.former_value v using dimload.former_column c where c.id = v.column_id and c.feed = ?
                    and not exists (select 1 from %s p where p.column_id = v.column_id and p.digest = v.digest)""".formatted(present), feed);
        }
    }

    void forgetAll() {
        session.update("""
                with gone as (delete from dimload.former_column where feed = ? returning id)
                delete from dimload.former_value where column_id = any (array(select id from gone))""", feed);
    }

    /** Any one form may account for a row, but only for as many alike rows as loads wrote. */
    private boolean areKnown(List<Alike> batch, List<Form> forms) {
        Set<Integer> known = new HashSet<>();
        int start = 0;
        for (Form form : forms) {
            int from = start;
            start += form.columns().size();
            known.addAll(session.list(
                    """
                    select n from unnest(?::bigint[], ?::bigint[]) with ordinality as u(digest, rows, n)
                    where (select count(*) from dimload.former_value v where v.column_id = ? and v.digest = u.digest) >= rows""",
                    row -> row.getInt(1),
                    batch.stream()
                            .mapToLong(alike -> digest(form, alike.cells(), from))
                            .toArray(),
                    batch.stream().mapToLong(Alike::rows).toArray(),
                    form.id()));
        }
        return known.size() == batch.size();
    }

    private long idOf(List<String> columns) {
        String known = "select id from dimload.former_column where feed = ? and columns = ?::text[]";
        String added = "insert into dimload.former_column (feed, columns) values (?, ?) returning id";
        return session.first(known, row -> row.getLong(1), feed, columns)
                .orElseGet(() -> session.number(added, feed, columns));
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

    private void insertDigests(String target, Form form, Iterator<Values> rows) {
        LazyIterator.batches(rows, ROWS_A_BATCH)
                .forEachRemaining(batch -> session.update(
                        "insert into " + target + " select ?, unnest(?::bigint[])",
                        form.id(),
                        batch.stream()
                                .mapToLong(row -> digest(form, row, 0))
                                .sorted()
                                .toArray()));
    }

    private Iterator<Values> valuesIn(String relation, List<TableColumn> columns) {
        return session.cursor(
                "select %s from %s t where t.%s is not null"
                        .formatted(
                                Sql.list(columns, TableColumn::text),
                                relation,
                                last(columns).sql()),
                row -> Results.values(row, columns.size()));
    }

    private static TableColumn last(List<TableColumn> columns) {
        return columns.get(columns.size() - 1);
    }

    /** Of the cells from {@code start} on. The ledger stores it, so it must never change. */
    private static long digest(Form form, Values row, int start) {
        HashStream64 hash = Hashing.komihash5_0().hashStream();
        for (int i = 0; i < form.columns().size(); i++) {
            String cell = row.get(start + i);
            // A number stays the same when its column is given more decimals.
            boolean isNumber = form.columns().get(i).type().isExactNumber();
            hash.putNullable(isNumber ? ColumnType.NUMERIC.normal(cell) : cell, (text, sink) -> sink.putString(text));
        }
        return hash.getAsLong();
    }
}
