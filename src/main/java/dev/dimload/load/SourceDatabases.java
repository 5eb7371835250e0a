package dev.dimload.load;

import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.server.Database;
import dev.dimload.warehouse.server.Secrets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Connects to the database of a {@code source.url}. */
final class SourceDatabases {
    private SourceDatabases() {}

    // DriverManager would pass over the drivers in the home's lib/, which are on the context class loader.
    static Connection connect(String url) {
        try {
            if (url.matches("(?is)(jdbc:)?postgres(ql)?://.*")) {
                return Database.connectTo(url);
            }
            for (Driver driver : ServiceLoader.load(Driver.class)) {
                if (driver.acceptsURL(url)) {
                    return driver.connect(url, new Properties());
                }
            }
        } catch (SQLException e) {
            throw new Outage(
                    "cannot connect to the database of source.url: " + Secrets.hide(String.valueOf(e.getMessage())));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new WrongSetup("a JDBC driver in lib/ cannot be loaded: " + e.getMessage(), e);
        }
        throw new WrongSetup(
                "no JDBC driver takes source.url; check that it reads jdbc:KIND://..., and put the driver's jar in lib/");
    }
}
