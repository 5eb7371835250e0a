package dev.dimload.warehouse;

import dev.dimload.history.Field;
import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.ColumnType;
import dev.dimload.value.MessageText;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a key, with SQL that takes two keys for equal exactly when {@link Key} does. A key on which the two
 * cannot agree is refused, since it would split one member or merge two.
 */
public record KeyColumns(Table table, List<Part> parts) {
    /** Types that dimload does not read itself, but whose values are equal just when PostgreSQL prints them alike. */
    private static final Pattern EQUAL_BY_TEXT = Pattern.compile(
            "(.*\\.)?(citext|ltree)|macaddr8?|inet|cidr|bytea|money|oid|pg_lsn|bit.*"
                    + "|time(\\(\\d\\))? with time zone|(date|int4|int8)range|(text|character.*|smallint|integer|bigint|uuid|date)\\[]");

    /** The C locale leaves most of these alone, Turkish has its own I, and ICU treats the last two specially. */
    private static final String CAPITALS = "IÖÉЖİΟΣ";

    /**
     * One column of the key.
     *
     * @param ignoresCase whether Java folds its case
     * @param lowerIn the collation in which SQL folds it, or null where the column's own equality serves
     */
    public record Part(
            TableColumn column,
            boolean ignoresCase,
            @Nullable String lowerIn) {
        private String comparable(String name) {
            if (lowerIn == null) {
                return name;
            }
            boolean own = column.collation() != null
                    && lowerIn.equals(column.collation().sql());
            return "lower(rtrim(" + name + (isCitext(column) ? "::text" : "") + ")" + (own ? "" : " COLLATE " + lowerIn)
                    + ")";
        }

        private String given(String text) {
            return lowerIn == null ? column.cast(text) : "lower(" + text + " collate " + lowerIn + ")";
        }
    }

    public static KeyColumns of(Session session, Table table, List<TableColumn> columns, boolean ignoresCase) {
        Stream<Part> parts = columns.stream().map(column -> part(session, table, column, ignoresCase));
        return new KeyColumns(table, parts.toList());
    }

    public List<TableColumn> columns() {
        return parts.stream().map(Part::column).toList();
    }

    public int size() {
        return parts.size();
    }

    /** The same key in Java, for rows whose cells belong to these columns. */
    public Key in(List<TableColumn> row) {
        Stream<Field> fields =
                columns().stream().map(column -> new Field(row.indexOf(column), column.name(), column.type()));
        return new Key(fields.toList(), parts.stream().map(Part::ignoresCase).toList());
    }

    /** A part of the relation {@code t}, in the form in which keys are compared. */
    public String comparable(int part) {
        return parts.get(part).comparable("t." + parts.get(part).column().sql());
    }

    public String comparable() {
        return Sql.numbered(size(), this::comparable, ", ");
    }

    /** The same form for a part that {@link Sql#unnest} gives. */
    public String given(int part) {
        return parts.get(part).given("u.c" + part);
    }

    public boolean isIndexed() {
        Stream<String> expressions =
                parts.stream().map(part -> part.comparable(part.column().name()));
        return parts.isEmpty() || table.isIndexedOn(expressions.toList());
    }

    public String createIndex() {
        String expressions =
                Sql.list(parts, part -> part.comparable(part.column().sql()));
        return "create index on " + table.sql() + " (" + expressions + ")";
    }

    /** What to tell the owner of a table that has no such index. */
    public String indexAdvice() {
        return "%s has no index on %s, so each load scans it; this would help: %s"
                .formatted(table.name(), Sql.list(columns(), TableColumn::name), createIndex());
    }

    /** Refuses a key with a letter whose case the server folds in another way. A key's parts are its first values. */
    public void checkFolding(Session session, Supplier<Stream<Values>> keys) {
        for (int i = 0; i < size(); i++) {
            Part part = parts.get(i);
            int cell = i;
            if (part.lowerIn() == null && !isCitext(part.column())) {
                continue;
            }
            List<String> doubtful = keys.get()
                    .map(key -> key.get(cell))
                    .filter(text -> text != null && !text.chars().allMatch(letter -> letter < 128))
                    .toList();
            List<String> folded = doubtful.isEmpty()
                    ? List.of()
                    : lower(session, Objects.requireNonNullElse(part.lowerIn(), "\"default\""), doubtful);
            for (int key = 0; key < folded.size(); key++) {
                if (!folded.get(key).equals(Key.lower(doubtful.get(key)))) {
                    throw new Refusal(
                            "the key %s cannot be matched in any case, since the server has no collation that gives its small letters; spell it in small letters",
                            MessageText.value(doubtful.get(key)));
                }
            }
        }
    }

    /** A stored key that no row of a file could ever match, as one with a space at its end. It scans the table. */
    public Optional<String> unmatchable(Session session) {
        for (int i = 0; i < size(); i++) {
            TableColumn column = parts.get(i).column();
            if (column.type().kind() == ColumnType.Kind.TEXT) {
                Key key = new Key(
                        List.of(new Field(0, column.name(), column.type())),
                        List.of(parts.get(i).lowerIn() != null));
                Iterator<@Nullable String[]> odd = session.cursor(
                        "select %1$s, %2$s::text from %3$s t where %1$s collate \"C\" ~ '^ | $|[^ -~]'"
                                .formatted(column.text(), comparable(i), table.sql()),
                        row -> Results.cells(row, 2));
                while (odd.hasNext()) {
                    @Nullable String[] cells = odd.next();
                    String inJava = key.of(new Values(cells)).get(0);
                    if (inJava != null && !inJava.equals(cells[1])) {
                        return Optional.ofNullable(cells[0]);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Part part(Session session, Table table, TableColumn column, boolean ignoresCase) {
        String refused = "%s.%s cannot be part of a key, since ".formatted(table.name(), column.name());
        if (column.type().kind() == ColumnType.Kind.OTHER
                && !column.isEnum()
                && !EQUAL_BY_TEXT.matcher(column.type().sql()).matches()) {
            throw new WrongSetup(refused + "equal values of the type " + column.type()
                    + " may be spelled differently; make it text");
        }
        TableColumn.Collation collation = column.collation();
        if (collation == null || !(column.type().kind() == ColumnType.Kind.TEXT || isCitext(column))) {
            return new Part(column, ignoresCase, null);
        }
        if (isCitext(column)) {
            return new Part(column, true, foldsAsJava(session, "\"default\"") ? null : folding(session, collation));
        }
        Predicate<String> equates = pair ->
                !collation.deterministic() && session.exists("select where " + pair + " collate " + collation.sql());
        if (Stream.of("'e' = U&'\\00E9'", "'ab' = 'a-b'", "'1' = '01'").anyMatch(equates)) {
            throw new WrongSetup(
                    refused + "its collation " + collation.sql()
                            + " disregards more than case; give it a deterministic collation, or one that disregards only case");
        }
        boolean folds = ignoresCase || equates.test("'a' = 'A'");
        return new Part(column, folds, folds ? folding(session, collation) : null);
    }

    /** The column's own collation if it will do, so that its indexes still serve. */
    private static String folding(Session session, TableColumn.Collation own) {
        if (own.deterministic() && foldsAsJava(session, own.sql())) {
            return own.sql();
        }
        return session.text("""
                select name from unnest(array['pg_c_utf8', '"C.utf8"', '"en_US.utf8"', '"en_US.UTF-8"', '"und-x-icu"']) with ordinality as u(name, n)
                        where to_regcollation(name) is not null order by n""").orElse(own.deterministic() ? own.sql() : "\"C\"");
    }

    private static boolean foldsAsJava(Session session, String collation) {
        return session.exists("select where getdatabaseencoding() = 'UTF8'")
                && lower(session, collation, List.of(CAPITALS)).contains(Key.lower(CAPITALS));
    }

    private static List<String> lower(Session session, String collation, List<String> texts) {
        return session.texts("select lower(c0 collate " + collation + ") from " + Sql.unnest(1) + " order by n", texts);
    }

    private static boolean isCitext(TableColumn column) {
        return column.type().sql().endsWith("citext");
    }
}
