package dev.dimload.source.query;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.GregorianCalendar;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session on MariaDB or MySQL, set to a fixed offset from UTC. These servers show a TIMESTAMP as a clock time in the
 * session's zone. A named zone would not do: many servers know none, and it shows one hour twice each autumn.
 */
record MySqlSession(ZoneOffset offset) implements ResultColumn.Chooser {
    private static final int FURTHEST_EAST_MINUTES = 13 * 60;

    static boolean isBehind(Connection connection) throws SQLException {
        return Set.of("MariaDB", "MySQL").contains(connection.getMetaData().getDatabaseProductName());
    }

    /**
     * An offset that the server cannot take is lowered, so that {@code :since} may read a row again but never misses
     * one.
     */
    static MySqlSession begin(Connection connection, ZoneOffset wanted) throws SQLException {
        int minutes = Math.min(Math.floorDiv(wanted.getTotalSeconds(), 60), FURTHEST_EAST_MINUTES);
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(minutes * 60);
        try (Statement statement = connection.createStatement()) {
            statement.execute("set time_zone = '" + (minutes == 0 ? "+00:00" : offset.getId()) + "'");
            statement.execute("set session transaction read only");
        }
        return new MySqlSession(offset);
    }

    @Override
    public ResultColumn of(ResultSet result, int column) throws SQLException {
        return switch (result.getMetaData().getColumnTypeName(column)) {
            case "YEAR", "BIT" -> ResultColumn.typed(MySqlSession::wholeNumber);
            // It is a duration, which as a time of day would wrap round at 24 hours.
            case "TIME" -> ResultColumn.PRINTED;
            case "DATETIME" -> clockTime(clock -> clock);
            case "TIMESTAMP" -> clockTime(clock -> clock.toInstant(offset));
            default -> ResultColumn.ofAnyDriver(result, column);
        };
    }

    private static @Nullable String wholeNumber(ResultSet result, int column) throws SQLException {
        long value = result.getLong(column);
        return result.wasNull() ? null : Long.toUnsignedString(value);
    }

    /** Without a calendar the driver goes through the JVM's zone, and moves a time that this zone skips. */
    private static ResultColumn clockTime(Function<LocalDateTime, Temporal> meaning) {
        GregorianCalendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
        return ResultColumn.typed((result, column) -> {
            Timestamp time = result.getTimestamp(column, utc);
            return time == null
                    ? null
                    : meaning.apply(LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC))
                            .toString();
        });
    }
}
