package dev.dimload.warehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dimload.feed.Source;
import dev.dimload.problem.WrongSetup;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
    private static final Pattern SCHEME = Pattern.compile(Source.POSTGRES_SCHEME, Pattern.CASE_INSENSITIVE);
    private static final Pattern QUERY = Pattern.compile("\\?(?=\\w+=|$)");
    private static final Pattern HOST = Pattern.compile("([\\w.-]*|\\[[\\w:.%]+])(?::(\\d{1,5}))?");
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Set<String> SHARED_WITH_PSQL = Set.of("sslmode", "sslrootcert", "sslcert", "options");

    static DatabaseUrl parse(String text, Map<String, String> env) {
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            throw malformed("it must start with postgresql:// or jdbc:postgresql://, or be the word embedded");
        }
        boolean jdbc = scheme.group(1) != null;
        String[] addressAndQuery = QUERY.split(text.substring(scheme.end()), 2);
        Map<String, String> options = options(addressAndQuery.length > 1 ? addressAndQuery[1] : "", jdbc);

        String address = addressAndQuery[0];
        // Without the question mark, a password would be read as part of the database's name, which messages show.
        if (address.matches("(?is).*[;&]password=.*")) {
            throw malformed("its settings must follow a question mark");
        }
        int at = address.lastIndexOf('@');
        String[] login = address.substring(0, Math.max(at, 0)).split(":", 2);
        String[] place = address.substring(at + 1).split("/", 2);

        String password = login.length > 1 ? decode(login[1], false) : "";
        String database = place.length > 1 ? decode(place[1], jdbc) : "";
        Map<String, String> inAddress =
                Map.of("user", decode(login[0], false), "password", password, "host", place[0], "dbname", database);
        inAddress.forEach((name, value) -> {
            options.remove(name, "");
            if (!value.isEmpty()) {
                options.putIfAbsent(name, value);
            }
        });
        boolean driversSslMode = jdbc && options.containsKey("sslmode");
        new LibpqEnvironment(env).complete(options);
        // Given a root certificate, psql checks the server against it under require too, and the driver does not.
        if (!driversSslMode
                && nonEmpty(options.get("sslrootcert"))
                        .filter(file -> Files.exists(Path.of(file)))
                        .isPresent()) {
            options.replace("sslmode", "require", "verify-ca");
        }
        DriverSettings.requireHonoured(options);
        return of(options);
    }

    private static DatabaseUrl of(Map<String, String> options) {
        String user = nonEmpty(options.remove("user")).orElseGet(() -> System.getProperty("user.name"));
        String database = nonEmpty(options.remove("dbname")).orElse(user);
        String password = nonEmpty(options.remove("password")).orElse(null);
        String[] ports = nonEmpty(options.remove("port")).orElse("5432").split(",", -1);
        String[] names = nonEmpty(options.remove("host")).orElse("").split(",", -1);
        String[] addresses = nonEmpty(options.remove("hostaddr")).orElse("").split(",", -1);
        String hosts = IntStream.range(0, Math.max(names.length, addresses.length))
                .mapToObj(i -> withPort(nthOrLast(names, i), nthOrLast(addresses, i), nthOrLast(ports, i)))
                .collect(joining(","));
        return new DatabaseUrl(hosts, database, user, password, options);
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + hosts + "/" + encode(database);
    }

    Properties driverProperties() {
        Properties properties = DriverSettings.of(options);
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

    private static String nthOrLast(String[] list, int position) {
        return list[Math.min(position, list.length - 1)];
    }

    private static String withPort(String host, String address, String defaultPort) {
        Matcher parts = HOST.matcher(bracketed(host));
        if (!parts.matches() || !HOST.matcher(bracketed(address)).matches()) {
            throw malformed("it or PGHOST must name a TCP host, as in postgresql://USER:PASSWORD@HOST:PORT/DATABASE");
        }
        String port = Objects.requireNonNullElse(parts.group(2), defaultPort);
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
            throw malformed("its port, or PGPORT, must be a number from 1 to 65535");
        }
        return nonEmpty(bracketed(address)).or(() -> nonEmpty(parts.group(1))).orElse("localhost") + ":" + port;
    }

    /** Outside a URL, an IPv6 address is written without brackets. */
    private static String bracketed(String host) {
        return host.matches("\\p{XDigit}*(:[\\p{XDigit}.]*){2,}") ? "[" + host + "]" : host;
    }

    private static Optional<String> nonEmpty(@Nullable String text) {
        return Optional.ofNullable(text).filter(value -> !value.isEmpty());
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
