package dev.dimload.warehouse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The columns in which the database numbers a row, or notes when and by whom it was written. They differ from row to
 * row, and mean nothing without their row. Whatever is not plainly one of them counts as none.
 */
public final class RowStamps {
    private static final Pattern STAMP = Pattern.compile(
            "(\\w+\\.)?(nextval|now|(clock|statement|transaction)_timestamp"
                    + "|current_(timestamp|date|user)|localtimestamp|session_user|random|gen_random_uuid|uuid_generate_v\\d|uuidv\\d)");

    /** Literals, casts, and what only spells a stamp, rounds a time or moves it to a zone. */
    private static final Pattern TRIMMINGS = Pattern.compile("'[^']*'|::[\\w ]+|\\b(at|with|without) time zone\\b"
            + "|\\b(timezone|date_trunc|to_char|lpad|md5|\\d+)\\b|[(),|\\s]");

    /**
     * The two lowest bits of the type say that a trigger runs for each row, and before it is written. Two triggers that
     * come with PostgreSQL are written in C, and stamp the column that their argument names.
     */
    private static final String TRIGGER_SOURCES = """
            select case when p.proname in ('moddatetime', 'insert_username')
                        then format('new.%s := now();', split_part(encode(t.tgargs, 'escape'), chr(92), 1)) else p.prosrc end
            from pg_trigger t join pg_proc p on p.oid = t.tgfoid
            where t.tgtype & 3 = 3 and t.tgenabled <> 'D'
              and (t.tgrelid = ?::oid or t.tgrelid in (select relid from pg_partition_tree(?::oid)))""";

    private RowStamps() {}

    /** Those that a default or a trigger stamps. */
    public static List<TableColumn> of(Session session, Table table) {
        String triggers = String.join(";", session.texts(TRIGGER_SOURCES, table.oid(), table.oid()));
        return table.columns().stream()
                .filter(column ->
                        (column.generator() != null && isStamp(column.generator())) || stamps(triggers, column.name()))
                .toList();
    }

    /** Whether an SQL expression is no more than a call such as {@code now()}. */
    static boolean isStamp(String expression) {
        String call = TRIMMINGS.matcher(expression.toLowerCase(Locale.ROOT)).replaceAll("");
        return STAMP.matcher(call).matches();
    }

    /** Whether a trigger's source gives the column stamps, and nothing else. */
    static boolean stamps(String source, String column) {
        Pattern assignment = Pattern.compile("(?i)\\bnew\\.\"?" + Pattern.quote(column) + "\"?\\s*:?=([^;]*);");
        List<String> values = assignment
                .matcher(source)
                .results()
                .map(found -> found.group(1))
                .toList();
        return !values.isEmpty() && values.stream().allMatch(RowStamps::isStamp);
    }
}
