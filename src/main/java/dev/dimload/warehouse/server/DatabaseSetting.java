package dev.dimload.warehouse.server;

import dev.dimload.feed.HomeSettings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where a home says which warehouse it loads. */
public final class DatabaseSetting {
    public static final String VARIABLE = "DIMLOAD_DATABASE_URL";

    private static final String PROPERTY = "dimload.database.url";

    private DatabaseSetting() {}

    static Optional<String> read(Path home, Map<String, String> env) {
        return new HomeSettings(home).find(VARIABLE, PROPERTY, env);
    }
}
