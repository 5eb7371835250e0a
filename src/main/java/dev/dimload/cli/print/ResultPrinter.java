package dev.dimload.cli.print;

import java.io.PrintStream;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints a query's result of any size as a table, with values as PostgreSQL spells them. */
public final class ResultPrinter {
    private static final int PART_CHARACTERS = 1 << 20;
    private static final Set<Integer> NUMBERS =
            Set.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.REAL, Types.DOUBLE);

    private ResultPrinter() {}

    /** Gives the number of rows printed. It stops early when nobody reads them, as behind {@code head}. */
    public static long print(ResultSet rows, PrintStream out) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> headings = new ArrayList<>();
        IntStream.Builder numbers = IntStream.builder();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            headings.add(columns.getColumnLabel(column));
            if (NUMBERS.contains(columns.getColumnType(column))) {
                numbers.add(column - 1);
            }
        }
        TextTable table = new TextTable(headings).alignRight(numbers.build().toArray());
        long count = 0;
        while (rows.next()) {
            List<@Nullable String> cells = new ArrayList<>(headings.size());
            for (int column = 1; column <= headings.size(); column++) {
                cells.add(rows.getString(column));
            }
            table.add(cells);
            count++;
            if (table.pendingCharacters() > PART_CHARACTERS) {
                table.print(out);
                if (out.checkError()) {
                    break;
                }
            }
        }
        table.print(out);
        return count;
    }
}
