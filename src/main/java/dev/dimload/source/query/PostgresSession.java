package dev.dimload.source.query;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Runs a user's SQL on PostgreSQL as it was written, and in the feed's time zone. */
final class PostgresSession {
    static final int FETCH_SIZE = 2000;

    private PostgresSession() {}

    /** Unlike a prepared statement, it leaves the JSON operators' question marks alone, and its results are text. */
    static Statement statement(Connection connection) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(FETCH_SIZE);
        return statement;
    }

    /** Changes a setting until the transaction ends, and returns what it was. */
    static String set(Connection connection, String setting, String value) throws SQLException {
        try (PreparedStatement change =
                connection.prepareStatement("select current_setting(?), set_config(?, ?, true)")) {
            change.setString(1, setting);
            change.setString(2, setting);
            change.setString(3, value);
            try (ResultSet before = change.executeQuery()) {
                before.next();
                return before.getString(1);
            }
        }
    }

    /** How many of the digits of a {@code money} value are its fraction, which is up to the session's locale. */
    static int moneyScale(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet one = statement.executeQuery("select '1'::money::numeric")) {
            one.next();
            return one.getBigDecimal(1).scale();
        }
    }

    /** PostgreSQL reads a bare offset as POSIX does, with west positive. */
    static String nameOf(ZoneId zone) {
        if (zone.normalized() instanceof ZoneOffset offset) {
            int east = offset.getTotalSeconds();
            return east == 0 ? "UTC" : "UTC" + ZoneOffset.ofTotalSeconds(-east);
        }
        return zone.getId();
    }
}
