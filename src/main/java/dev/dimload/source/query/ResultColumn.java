package dev.dimload.source.query;

import java.math.BigDecimal;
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
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a column of a JDBC result becomes text. None of the ways involves the JVM's time zone.
 *
 * @param isText whether people may have written it, so that it is read as a file's cell would be
 */
record ResultColumn(boolean isText, Reader reader) {
    private static final int ORACLE_ZONED = -101;
    private static final int ORACLE_LOCALLY_ZONED = -102;
    private static final int SQL_SERVER_OFFSET = -155;

    private static final ResultColumn TEXT = new ResultColumn(true, ResultSet::getString);
    static final ResultColumn PRINTED = typed(ResultSet::getString);

    /** Reads a cell of the row that a result stands on. */
    interface Reader {
        @Nullable
        String read(ResultSet result, int column) throws SQLException;
    }

    /** Chooses how to read each column, which depends on the kind of database. */
    interface Chooser {
        ResultColumn of(ResultSet result, int column) throws SQLException;
    }

    static ResultColumn typed(Reader reader) {
        return new ResultColumn(false, reader);
    }

    static ResultColumn ofPostgres(ResultSet result, int column) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        return switch (columns.getColumnTypeName(column)) {
            case "bool" -> typed(ResultColumn::truth);
            case "money" ->
                money(PostgresSession.moneyScale(result.getStatement().getConnection()));
            default -> isText(columns.getColumnType(column)) ? TEXT : PRINTED;
        };
    }

    static ResultColumn ofAnyDriver(ResultSet result, int column) throws SQLException {
        int type = result.getMetaData().getColumnType(column);
        if (isText(type)) {
            return TEXT;
        }
        return switch (type) {
            case Types.BOOLEAN, Types.BIT ->
                result.getMetaData().getColumnTypeName(column).startsWith("bool")
                        ? typed(ResultColumn::truth)
                        : PRINTED;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> typed(ResultColumn::bytes);
            case Types.DATE -> iso(LocalDate.class);
            case Types.TIME -> iso(LocalTime.class);
            case Types.TIMESTAMP -> iso(LocalDateTime.class);
            default -> hasOffset(type) ? iso(OffsetDateTime.class) : PRINTED;
        };
    }

    static boolean hasOffset(int type) {
        return type == Types.TIMESTAMP_WITH_TIMEZONE
                || type == ORACLE_ZONED
                || type == ORACLE_LOCALLY_ZONED
                || type == SQL_SERVER_OFFSET;
    }

    private static boolean isText(int type) {
        return switch (type) {
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> true;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> true;
            default -> false;
        };
    }

    /** Locales differ in their symbols and separators, but all print every digit, and a minus or brackets. */
    private static ResultColumn money(int scale) {
        return typed((result, column) -> {
            String printed = result.getString(column);
            if (printed == null) {
                return null;
            }
            BigDecimal amount = new BigDecimal(StringUtils.getDigits(printed)).movePointLeft(scale);
            return (StringUtils.containsAny(printed, '-', '(') ? amount.negate() : amount).toPlainString();
        });
    }

    private static @Nullable String truth(ResultSet result, int column) throws SQLException {
        boolean value = result.getBoolean(column);
        return result.wasNull() ? null : String.valueOf(value);
    }

    private static @Nullable String bytes(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        // Some drivers report a UUID as binary.
        return value == null || value instanceof UUID
                ? result.getString(column)
                : "\\x" + HexFormat.of().formatHex(result.getBytes(column));
    }

    private static ResultColumn iso(Class<?> type) {
        return typed((result, column) -> {
            try {
                Object value = result.getObject(column, type);
                return value == null ? null : value.toString();
            } catch (SQLException withoutJavaTime) {
                return result.getString(column);
            }
        });
    }
}
