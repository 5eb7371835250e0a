package dev.dimload.warehouse.server;

import static java.util.Map.entry;

import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.SystemUtils;

/** The connection settings that psql takes from a service file and from the environment. */
record LibpqEnvironment(Map<String, String> variables) {
    /** These say which server and who logs in, and so belong to the warehouse alone. */
    private static final Map<String, String> WAREHOUSE_VARIABLES = Map.of(
            "host", "PGHOST",
            "hostaddr", "PGHOSTADDR",
            "port", "PGPORT",
            "dbname", "PGDATABASE",
            "user", "PGUSER",
            "password", "PGPASSWORD",
            "service", "PGSERVICE",
            "options", "PGOPTIONS",
            "target_session_attrs", "PGTARGETSESSIONATTRS");

    private static final Map<String, String> SHARED_VARIABLES = Map.ofEntries(
            entry("application_name", "PGAPPNAME"),
            entry("channel_binding", "PGCHANNELBINDING"),
            entry("connect_timeout", "PGCONNECT_TIMEOUT"),
            entry("gssencmode", "PGGSSENCMODE"),
            entry("krbsrvname", "PGKRBSRVNAME"),
            entry("load_balance_hosts", "PGLOADBALANCEHOSTS"),
            entry("require_auth", "PGREQUIREAUTH"),
            entry("requiressl", "PGREQUIRESSL"),
            entry("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
            entry("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
            entry("sslcert", "PGSSLCERT"),
            entry("sslcertmode", "PGSSLCERTMODE"),
            entry("sslcrl", "PGSSLCRL"),
            entry("sslcrldir", "PGSSLCRLDIR"),
            entry("sslkey", "PGSSLKEY"),
            entry("sslmode", "PGSSLMODE"),
            entry("sslnegotiation", "PGSSLNEGOTIATION"),
            entry("sslrootcert", "PGSSLROOTCERT"),
            entry("sslsni", "PGSSLSNI"));

    /** Leaves out the warehouse's own variables, so that its password is never sent to a source's server. */
    static Map<String, String> forSources(Map<String, String> variables) {
        Map<String, String> kept = new HashMap<>(variables);
        kept.keySet().removeAll(WAREHOUSE_VARIABLES.values());
        return kept;
    }

    /** A setting under both of the names that a user may have given it by. */
    static String describe(String setting) {
        return setting + " (" + SHARED_VARIABLES.getOrDefault(setting, WAREHOUSE_VARIABLES.get(setting)) + ")";
    }

    /** Adds what a URL leaves unsaid: first from its service, then from the variables, then from the usual files. */
    void complete(Map<String, String> settings) {
        Optional.ofNullable(settings.remove("service"))
                .or(() -> variable("PGSERVICE"))
                .ifPresent(name -> service(name).forEach(settings::putIfAbsent));
        for (Map<String, String> names : List.of(WAREHOUSE_VARIABLES, SHARED_VARIABLES)) {
            names.forEach((setting, name) -> variable(name).ifPresent(value -> settings.putIfAbsent(setting, value)));
        }
        settings.remove("service");
        if ("1".equals(settings.remove("requiressl"))) {
            settings.putIfAbsent("sslmode", "require");
        }
        if ("system".equals(settings.get("sslrootcert"))) {
            settings.putIfAbsent("sslmode", "verify-full");
        }
        defaultToFile(settings, "sslrootcert", "root.crt");
        defaultToFile(settings, "sslcrl", "root.crl");
        defaultToFile(settings, "sslcert", "postgresql.crt");
        // postgresql.pk8 comes first: where it exists, it is postgresql.key converted for the JDBC driver.
        defaultToFile(settings, "sslkey", "postgresql.pk8");
        defaultToFile(settings, "sslkey", "postgresql.key");
    }

    private void defaultToFile(Map<String, String> settings, String setting, String name) {
        Path usual = userFile(".postgresql/" + name, name);
        if (Files.exists(usual)) {
            settings.putIfAbsent(setting, usual.toString());
        }
    }

    private Map<String, String> service(String name) {
        List<Path> files = new ArrayList<>();
        files.add(variable("PGSERVICEFILE")
                .map(Path::of)
                .orElseGet(() -> userFile(".pg_service.conf", ".pg_service.conf")));
        variable("PGSYSCONFDIR").ifPresent(folder -> files.add(Path.of(folder, "pg_service.conf")));
        return files.stream()
                .filter(Files::exists)
                .flatMap(file -> section(file, name).stream())
                .findFirst()
                .orElseThrow(() -> new WrongSetup("the connection service " + name + " is not defined in "
                        + files.get(0) + "; add it there, or name its file in PGSERVICEFILE"));
    }

    private static Optional<Map<String, String>> section(Path file, String name) {
        List<String> lines;
        try {
            lines = Files.readAllLines(file).stream().map(String::strip).toList();
        } catch (IOException e) {
            throw new WrongSetup("cannot read the service file " + file + "; check its permissions and encoding", e);
        }
        int start = lines.indexOf("[" + name + "]");
        if (start < 0) {
            return Optional.empty();
        }
        Map<String, String> settings = new HashMap<>();
        for (int i = start + 1; i < lines.size() && !lines.get(i).startsWith("["); i++) {
            String[] nameAndValue = lines.get(i).split("=", 2);
            if (lines.get(i).matches("\\w+=.*")) {
                settings.putIfAbsent(nameAndValue[0], nameAndValue[1]);
            } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                throw new WrongSetup(file + ", line " + (i + 1) + ": write a setting as NAME=VALUE, without spaces");
            }
        }
        return Optional.of(settings);
    }

    private Path userFile(String inHome, String onWindows) {
        return variable("APPDATA")
                .filter(any -> SystemUtils.IS_OS_WINDOWS)
                .map(folder -> Path.of(folder, "postgresql", onWindows))
                .orElseGet(() -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), inHome));
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    @Override
    public String toString() {
        return "the environment";
    }
}
