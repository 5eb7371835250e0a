package dev.dimload.warehouse.server;

import dev.dimload.feed.HomeSettings;
import dev.dimload.problem.Problems;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.embedded.EmbeddedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The PostgreSQL server that holds a home's warehouse: the one that its settings name, or else the embedded one. */
sealed interface Server {
    String URL_VARIABLE = "DIMLOAD_DATABASE_URL";

    static Server of(Path home, Map<String, String> env) {
        Path folder = home.toAbsolutePath().normalize().resolve(".dimload");
        Path marker = folder.resolve("named-warehouse");
        Optional<String> setting = new HomeSettings(home).find(URL_VARIABLE, "dimload.database.url", env);
        if (setting.isEmpty() && Files.exists(marker)) {
            throw forgottenSetting(marker);
        }
        return setting.filter(url -> !url.equalsIgnoreCase("embedded"))
                .<Server>map(url -> new Named(DatabaseUrl.parse(url, env), marker))
                .orElseGet(() -> new Embedded(new EmbeddedServer(folder)));
    }

    DatabaseUrl address();

    String describe();

    String clientUrl();

    /** Called once a connection has succeeded. */
    default void rememberUse() {}

    default void close() {}

    private static WrongSetup forgottenSetting(Path marker) {
        try {
            return new WrongSetup("this home has used the warehouse "
                    + Files.readString(marker).strip()
                    + ", and none is named now: set " + URL_VARIABLE
                    + " to its URL, or to the word embedded for the embedded database");
        } catch (IOException e) {
            throw Problems.explain(e);
        }
    }

    /**
     * A server that someone else runs. The home keeps its address in a marker file, because a forgotten setting would
     * otherwise send the next files to the embedded server, and split the history.
     */
    record Named(DatabaseUrl address, Path marker) implements Server {
        @Override
        public String describe() {
            return address.toString();
        }

        @Override
        public String clientUrl() {
            return address.forClients();
        }

        @Override
        public void rememberUse() {
            try {
                Files.createDirectories(marker.getParent());
                Files.writeString(marker, address + "\n");
            } catch (IOException e) {
                // No marker is needed then: a home that cannot be written cannot start an embedded server either.
                LoggerFactory.getLogger(Server.class).debug("Cannot note the warehouse in {}", marker.getParent(), e);
            }
        }
    }

    record Embedded(EmbeddedServer server) implements Server {
        @Override
        public DatabaseUrl address() {
            EmbeddedServer.Login login = server.ensureRunning();
            return new DatabaseUrl(
                    login.host(), login.user(), login.user(), login.password(), Map.of("sslmode", "disable"));
        }

        @Override
        public String describe() {
            return server.describe();
        }

        @Override
        public String clientUrl() {
            return address().forClientsWithPassword();
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
