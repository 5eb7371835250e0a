package dev.dimload.load;

import dev.dimload.feed.Source;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Secrets;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.server.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Connects to the database of a {@code source.url}. */
public final class SourceDatabases {
    /** The SQLSTATEs of a server that is out of reach, starting, stopping or full, and has not looked at the login. */
    private static final Pattern UNAVAILABLE = Pattern.compile("08(?!004|P01)...|57P..|53...");

    private SourceDatabases() {}

    public static boolean isPostgres(String url) {
        return url.matches("(?is)" + Source.POSTGRES_SCHEME + ".*");
    }

    // DriverManager would pass over the drivers in the home's lib/, which are on the context class loader.
    public static Connection connect(String url, Database warehouse) {
        try {
            if (isPostgres(url)) {
                return warehouse.connectToSource(url);
            }
            for (Driver driver : ServiceLoader.load(Driver.class)) {
                if (driver.acceptsURL(url)) {
                    return driver.connect(url, new Properties());
                }
            }
        } catch (SQLException e) {
            String reason = Secrets.hide(MessageText.line(String.valueOf(e.getMessage())));
            // Drivers have no common state for a refused login, so any other answer from the server counts as one.
            if (ExceptionUtils.indexOfType(e, IOException.class) >= 0
                    || UNAVAILABLE.matcher(String.valueOf(e.getSQLState())).matches()) {
                throw new Outage("cannot connect to the database of source.url: " + reason);
            }
            throw Outage.ofRefusedLogin("the database of source.url refused the login: " + reason
                    + "; mend the URL or the account, and the query's next run tries again");
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new WrongSetup("a JDBC driver in lib/ cannot be loaded: " + e.getMessage(), e);
        }
        throw new WrongSetup(
                "no JDBC driver takes source.url; check that it reads jdbc:KIND://..., and put the driver's jar in lib/");
    }
}
