package dev.dimload;

import dev.dimload.warehouse.server.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;

/** A new, empty database on the server that all tests share. */
public final class TestDatabase implements AutoCloseable {
    private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");

    private TestDatabase() {}

    public static TestDatabase create() {
        return create("");
    }

    public static TestDatabase create(String options) {
        TestDatabase database = new TestDatabase();
        TestServer.administer("create database " + database.name + " template template0 " + options);
        return database;
    }

    public String name() {
        return name;
    }

    /** A postgresql:// URL with the password in it. */
    public String url() {
        return TestServer.url(name);
    }

    /** A new connection in autocommit mode, for the caller to close. */
    public Connection connect() {
        return TestServer.connect(name);
    }

    /** Rows as psql prints them: "a|b", with null as "-", booleans as t and f, and times in UTC. */
    public List<String> rows(String sql) {
        try (Connection connection = connect()) {
            return rows(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    public static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.requireNonNullElse(result.getString(column), "-"));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    public void execute(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    @Override
    public void close() {
        TestServer.administer("drop database if exists " + name + " with (force)");
    }
}
