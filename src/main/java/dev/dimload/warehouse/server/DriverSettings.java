package dev.dimload.warehouse.server;

import dev.dimload.problem.WrongSetup;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** Puts libpq's settings in the JDBC driver's terms. The driver silently ignores names that it does not know. */
final class DriverSettings {
    private static final Map<String, String> NAMES = Map.of(
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "connect_timeout", "connectTimeout",
            "gssencmode", "gssEncMode",
            "krbsrvname", "kerberosServerName",
            "require_auth", "requireAuth",
            "sslnegotiation", "sslNegotiation");

    private static final Map<String, String> SERVER_TYPES = Map.of(
            "any", "any",
            "read-write", "primary",
            "primary", "primary",
            "read-only", "secondary",
            "standby", "secondary",
            "prefer-standby", "preferSecondary");

    /** The TLS settings that the driver lacks, each with the values that ask for nothing more than it does anyway. */
    private static final Map<String, Set<String>> UNSUPPORTED = Map.of(
            "ssl_min_protocol_version", Set.of("tlsv1", "tlsv1.1", "tlsv1.2"),
            "ssl_max_protocol_version", Set.of("tlsv1.3"),
            "sslcertmode", Set.of("allow"),
            "sslcrl", Set.of(),
            "sslcrldir", Set.of(),
            "sslsni", Set.of("1"));

    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private DriverSettings() {}

    static Properties of(Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings);
        NAMES.forEach((libpq, driver) ->
                Optional.ofNullable(settings.get(libpq)).ifPresent(value -> properties.putIfAbsent(driver, value)));
        Optional.ofNullable(settings.get("target_session_attrs"))
                .map(SERVER_TYPES::get)
                .ifPresent(type -> properties.putIfAbsent("targetServerType", type));
        if ("random".equals(settings.get("load_balance_hosts"))) {
            properties.putIfAbsent("loadBalanceHosts", "true");
        }
        if ("system".equals(settings.get("sslrootcert"))) {
            properties.putIfAbsent("sslfactory", DefaultJavaSSLFactory.class.getName());
        }
        return properties;
    }

    /** Refuses settings under which the driver would connect less safely than psql does. */
    static void requireHonoured(Map<String, String> settings) {
        String mode = settings.getOrDefault("sslmode", "prefer").toLowerCase(Locale.ROOT);
        if (!SSL_MODES.contains(mode)) {
            throw new WrongSetup(
                    LibpqEnvironment.describe("sslmode") + " must be one of " + String.join(", ", SSL_MODES));
        }
        if (mode.equals("disable")) {
            return;
        }
        if ("system".equals(settings.get("sslrootcert")) && !mode.equals("verify-full")) {
            throw new WrongSetup("sslrootcert=system trusts every public authority, so set sslmode to verify-full");
        }
        UNSUPPORTED.forEach((setting, harmless) -> {
            String value = settings.getOrDefault(setting, "");
            if (!value.isEmpty() && !harmless.contains(value.toLowerCase(Locale.ROOT))) {
                throw cannotHonour(setting, value, "turn it off for dimload with " + setting + "= in the URL");
            }
        });
        String address = settings.getOrDefault("hostaddr", "");
        if (!address.isEmpty() && mode.equals("verify-full")) {
            throw cannotHonour("hostaddr", address, "remove it, as verify-full checks the name that is connected to");
        }
    }

    private static WrongSetup cannotHonour(String setting, String value, String advice) {
        return new WrongSetup("the JDBC driver cannot honour " + LibpqEnvironment.describe(setting) + ", which is "
                + value + ", so dimload does not connect; " + advice);
    }
}
