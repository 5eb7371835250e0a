package dev.dimload.source;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a column of a JDBC result becomes text. None of the ways involves the JVM's time zone. */
enum ResultColumn {
    /** Text that people may have written, to be read as a file's would be. */
    TEXT,
    /** Any other value that the driver prints well. */
    PRINTED,
    BOOLEAN,
    BYTES,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMP_WITH_OFFSET;

    private static final int ORACLE_ZONED = -101;
    private static final int ORACLE_LOCALLY_ZONED = -102;
    private static final int SQL_SERVER_OFFSET = -155;

    static ResultColumn of(ResultSetMetaData columns, int column, boolean postgres) throws SQLException {
        int type = columns.getColumnType(column);
        return switch (type) {
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> TEXT;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> TEXT;
            case Types.BOOLEAN, Types.BIT -> columns.getColumnTypeName(column).startsWith("bool") ? BOOLEAN : PRINTED;
            default -> postgres ? PRINTED : ofOtherDriver(type);
        };
    }

    private static ResultColumn ofOtherDriver(int type) {
        return switch (type) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BYTES;
            case Types.DATE -> DATE;
            case Types.TIME -> TIME;
            case Types.TIMESTAMP -> TIMESTAMP;
            default -> hasOffset(type) ? TIMESTAMP_WITH_OFFSET : PRINTED;
        };
    }

    static boolean hasOffset(int type) {
        return type == Types.TIMESTAMP_WITH_TIMEZONE
                || type == ORACLE_ZONED
                || type == ORACLE_LOCALLY_ZONED
                || type == SQL_SERVER_OFFSET;
    }

    @Nullable
    String read(ResultSet result, int column) throws SQLException {
        return switch (this) {
            case TEXT, PRINTED -> result.getString(column);
            case BOOLEAN -> {
                boolean value = result.getBoolean(column);
                yield result.wasNull() ? null : String.valueOf(value);
            }
            case BYTES -> {
                Object value = result.getObject(column);
                // Some drivers report a UUID as binary.
                yield value == null || value instanceof UUID
                        ? result.getString(column)
                        : "\\x" + HexFormat.of().formatHex(result.getBytes(column));
            }
            case DATE -> iso(result, column, LocalDate.class);
            case TIME -> iso(result, column, LocalTime.class);
            case TIMESTAMP -> iso(result, column, LocalDateTime.class);
            case TIMESTAMP_WITH_OFFSET -> iso(result, column, OffsetDateTime.class);
        };
    }

    private static @Nullable String iso(ResultSet result, int column, Class<?> type) throws SQLException {
        try {
            Object value = result.getObject(column, type);
            return value == null ? null : value.toString();
        } catch (SQLException withoutJavaTime) {
            return result.getString(column);
        }
    }
}
