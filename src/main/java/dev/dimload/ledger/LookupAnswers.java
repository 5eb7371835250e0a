package dev.dimload.ledger;

import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code dimload.lookup_answer}: what each load of facts found in the tables that it looks up and no feed loads. */
public record LookupAnswers(Session session) {
    /** {@code id} is null where the table has no such key. */
    public record Answer(long keyHash, @Nullable Long id) {}

    public void insert(long load, Table table, List<Answer> answers) {
        session.update(
                "insert into dimload.lookup_answer values (?, ?, ?, ?, ?::text[]::bigint[])",
                load,
                table.name().toString(),
                table.oid(),
                answers.stream().mapToLong(Answer::keyHash).toArray(),
                answers.stream()
                        .map(answer -> Objects.toString(answer.id(), null))
                        .toArray(String[]::new));
    }

    /** For loads that are undone, or whose files are pruned. Until then they outlast their table, since a replay may bring that back. */
    public void forget(List<Long> loads) {
        session.update(
                "delete from dimload.lookup_answer where load_id = any (?)",
                loads.stream().mapToLong(Long::longValue).toArray());
    }

    /** Moves these loads' answers into a temporary table, before a replay gives them anew. */
    public String setAside(List<Long> loads) {
        String copy = session.temporaryTable(
                "select * from dimload.lookup_answer where load_id = any (?)",
                loads.stream().mapToLong(Long::longValue).toArray());
        session.update("create index on " + copy + " (load_id)");
        forget(loads);
        return copy;
    }

    /** A table that has now given a load another answer, or none, for a key that it had then. */
    public Optional<String> changedTable(String setAside, long load) {
        String answers =
                "select table_name, table_oid, key, id from %s, unnest(keys, ids) as u(key, id) where load_id = ?";
        return session.text(
                """
                select new.table_name from (%s) old join (%s) new using (key)
                where (old.table_name = new.table_name or old.table_oid = new.table_oid)
                  and old.id is not null and old.id is distinct from new.id limit 1""".formatted(answers.formatted(setAside), answers.formatted("dimload.lookup_answer")), load, load);
    }
}
