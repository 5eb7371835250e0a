package dev.dimload.warehouse;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts users' names and text into SQL as names and text. */
public final class Sql {
    private Sql() {}

    /** A question mark is escaped, since Camel SQL would take it for a parameter even in quotes. */
    public static String name(String identifier) {
        String quoted = '"' + identifier.replace("\"", "\"\"") + '"';
        return quoted.contains("?") ? "U&" + quoted.replace("\\", "\\\\").replace("?", "\\003F") : quoted;
    }

    /** The name for something that dimload creates: lower case, so that queries need not quote it. */
    public static String newName(String identifier) {
        return name(identifier.toLowerCase(Locale.ROOT));
    }

    public static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    public static <T> String list(Collection<T> items, Function<T, String> sql) {
        return items.stream().map(sql).collect(joining(", "));
    }

    public static String numbered(int count, IntFunction<String> sql, String separator) {
        return IntStream.range(0, count).mapToObj(sql).collect(joining(separator));
    }

    /** A relation {@code u} with the text columns {@code c0, c1...} and {@code n}, from one array parameter a column. */
    public static String unnest(int columns) {
        return "unnest(" + numbered(columns, i -> "?::text[]", ", ") + ") with ordinality as u("
                + numbered(columns, i -> "c" + i, ", ") + ", n)";
    }

    /**
     * A relation {@code p} with this select list over {@link #unnest}. Citus refuses most casts from text in an update or
     * a delete itself, so "offset 0" keeps them in their subquery.
     */
    public static String given(String selected, int columns) {
        return "(select " + selected + " from " + unnest(columns) + " offset 0) p";
    }

    /** One text for a list of values, by which rows of any types can be compared and sorted, nulls included. */
    public static String rowText(String values) {
        return "row(" + values + ")::text collate \"C\"";
    }

    /** The parameters for {@link #unnest}: one array for each of these positions in the rows. */
    public static List<Object> arrays(List<@Nullable String[]> rows, IntStream positions) {
        return positions
                .<Object>mapToObj(position -> {
                    @Nullable String[] column = new String[rows.size()];
                    for (int row = 0; row < column.length; row++) {
                        column[row] = rows.get(row)[position];
                    }
                    return column;
                })
                .toList();
    }
}
