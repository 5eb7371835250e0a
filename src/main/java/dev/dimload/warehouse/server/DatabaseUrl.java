package dev.dimload.warehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dimload.problem.WrongSetup;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse's address, taken apart so that the password travels on its own and is never part of a text that the
 * driver might log.
 */
record DatabaseUrl(
        String hosts,
        String database,
        String user,
        @Nullable String password,
        Map<String, String> options) {
    private static final Pattern SCHEME = Pattern.compile("(jdbc:)?postgres(?:ql)?://", Pattern.CASE_INSENSITIVE);
    private static final Pattern QUERY = Pattern.compile("\\?(?=\\w+=|$)");
    private static final Pattern HOST = Pattern.compile("([\\w.-]*|\\[[\\w:.%]+])(?::(\\d{1,5}))?");
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Set<String> SHARED_WITH_PSQL = Set.of("sslmode", "sslrootcert", "sslcert", "options");
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "connect_timeout", "connectTimeout",
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "gssencmode", "gssEncMode");

    static DatabaseUrl parse(String text, Map<String, String> env) {
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            throw malformed("it must start with postgresql:// or jdbc:postgresql://, or be the word embedded");
        }
        boolean jdbc = scheme.group(1) != null;
        String[] addressAndQuery = QUERY.split(text.substring(scheme.end()), 2);
        Map<String, String> options = options(addressAndQuery.length > 1 ? addressAndQuery[1] : "", jdbc);

        String address = addressAndQuery[0];
        // Here, a password would be taken for a part of a name, and shown in every message.
        if (address.matches("(?is).*[;&]password=.*")) {
            throw malformed("its settings must follow a question mark");
        }
        int at = address.lastIndexOf('@');
        String[] login = address.substring(0, Math.max(at, 0)).split(":", 2);
        String[] place = address.substring(at + 1).split("/", 2);

        String user = firstGiven(options.remove("user"), decode(login[0], false), env.get("PGUSER"))
                .orElseGet(() -> System.getProperty("user.name"));
        Optional<String> password = firstGiven(
                options.remove("password"), login.length > 1 ? decode(login[1], false) : null, env.get("PGPASSWORD"));
        String database = firstGiven(options.remove("dbname"), place.length > 1 ? decode(place[1], jdbc) : null)
                .orElse(user);
        String port = firstGiven(options.remove("port")).orElse("5432");
        String hosts = Stream.of(
                        firstGiven(options.remove("host")).orElse(place[0]).split(",", -1))
                .map(host -> withPort(host, port))
                .collect(joining(","));
        return new DatabaseUrl(hosts, database, user, password.orElse(null), options);
    }

    DatabaseUrl withDatabase(String name) {
        return new DatabaseUrl(hosts, name, user, password, options);
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + hosts + "/" + encode(database);
    }

    Properties driverProperties() {
        Properties properties = new Properties();
        options.forEach((name, value) -> properties.setProperty(DRIVER_NAMES.getOrDefault(name, name), value));
        if (Set.of("read-write", "primary").contains(options.getOrDefault("target_session_attrs", ""))) {
            properties.setProperty("targetServerType", "primary");
        }
        properties.setProperty("user", user);
        if (password != null) {
            properties.setProperty("password", password);
        }
        return properties;
    }

    String forClients() {
        return forPsql(encode(user));
    }

    String forClientsWithPassword() {
        return password == null ? forClients() : forPsql(encode(user) + ":" + encode(password));
    }

    @Override
    public String toString() {
        return "postgresql://" + encode(user) + "@" + hosts + "/" + encode(database);
    }

    private String forPsql(String login) {
        String query = options.entrySet().stream()
                .filter(option -> SHARED_WITH_PSQL.contains(option.getKey()))
                .map(option -> option.getKey() + "=" + encode(option.getValue()))
                .collect(joining("&"));
        return "postgresql://" + login + "@" + hosts + "/" + encode(database) + (query.isEmpty() ? "" : "?" + query);
    }

    private static Map<String, String> options(String query, boolean jdbc) {
        Map<String, String> options = new TreeMap<>();
        for (String option : query.split("&", -1)) {
            String[] nameAndValue = option.split("=", 2);
            if (nameAndValue.length == 2) {
                options.put(nameAndValue[0], decode(nameAndValue[1], jdbc));
            } else if (!option.isEmpty()) {
                throw malformed("each setting after the question mark must be NAME=VALUE");
            }
        }
        if ("true".equals(options.get("ssl"))) {
            options.putIfAbsent("sslmode", jdbc ? "verify-full" : "require");
        }
        return options;
    }

    private static String withPort(String host, String defaultPort) {
        Matcher parts = HOST.matcher(host);
        if (!parts.matches()) {
            throw malformed("it must name a TCP host, as in postgresql://USER:PASSWORD@HOST:PORT/DATABASE");
        }
        String port = Objects.requireNonNullElse(parts.group(2), defaultPort);
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
            throw malformed("its port must be a number from 1 to 65535");
        }
        return (parts.group(1).isEmpty() ? "localhost" : parts.group(1)) + ":" + port;
    }

    private static Optional<String> firstGiven(@Nullable String... candidates) {
        return Stream.of(candidates)
                .filter(text -> text != null && !text.isEmpty())
                .findFirst();
    }

    private static String decode(String text, boolean plusIsSpace) {
        String escaped = STRAY_PERCENT.matcher(text).replaceAll("%25");
        return URLDecoder.decode(plusIsSpace ? escaped : escaped.replace("+", "%2B"), UTF_8);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Never quotes the URL: in a malformed one, there is no telling which part is the password. */
    private static WrongSetup malformed(String rule) {
        return new WrongSetup("cannot read the database URL: " + rule);
    }
}
