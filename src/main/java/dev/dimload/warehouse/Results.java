package dev.dimload.warehouse;

import dev.dimload.history.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of column that JDBC has no plain getter for. */
public final class Results {
    private Results() {}

    public static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public static Instant requiredInstant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    public static @Nullable String[] row(@Nullable String... cells) {
        return cells;
    }

    public static List<String> texts(ResultSet row, String column) throws SQLException {
        return Arrays.asList((String[]) row.getArray(column).getArray());
    }

    public static Values values(ResultSet row, int count) throws SQLException {
        return new Values(cells(row, count));
    }

    public static @Nullable String[] cells(ResultSet row, int count) throws SQLException {
        @Nullable String[] cells = new String[count];
        for (int i = 0; i < count; i++) {
            cells[i] = row.getString(i + 1);
        }
        return cells;
    }
}
