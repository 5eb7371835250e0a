package dev.dimload.warehouse.server;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.function.Supplier;
import java.sql.SQLFeatureNotSupportedException;
import javax.sql.DataSource;

/** Shows a supplier of connections as the {@link DataSource} that HikariCP and Flyway ask for. */
record SessionSource(Supplier<Connection> sessions) implements DataSource {
    @Override
    public Connection getConnection() {
        return sessions.get();
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("the URL names the user");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("wraps no " + type.getName());
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
