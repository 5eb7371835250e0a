package dev.dimload.warehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a home says which warehouse it loads. */
final class DatabaseSetting {
    static final String VARIABLE = "DIMLOAD_DATABASE_URL";

    private static final String PROPERTY = "dimload.database.url";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{env:([^:}]+)(?::([^}]*))?}}");

    private DatabaseSetting() {}

    static Optional<String> read(Path home, Map<String, String> env) {
        String variable = env.getOrDefault(VARIABLE, "").strip();
        if (!variable.isEmpty()) {
            return Optional.of(variable);
        }
        Path file = home.resolve("application.properties");
        String property = PLACEHOLDER
                .matcher(load(file).getProperty(PROPERTY, ""))
                .replaceAll(found -> Matcher.quoteReplacement(valueOf(found.group(1), found.group(2), env, file)))
                .strip();
        return property.isEmpty() ? Optional.empty() : Optional.of(property);
    }

    private static String valueOf(String name, @Nullable String fallback, Map<String, String> env, Path file) {
        String value = env.getOrDefault(name, fallback);
        if (value == null) {
            throw new WrongSetup(
                    file + ": " + PROPERTY + " needs the environment variable " + name + ", which is not set");
        }
        return value;
    }

    private static Properties load(Path file) {
        Properties properties = new Properties();
        try {
            String text = new String(Files.readAllBytes(file), UTF_8);
            properties.load(new StringReader(text.startsWith("\uFEFF") ? text.substring(1) : text));
            return properties;
        } catch (NoSuchFileException e) {
            return properties;
        } catch (IOException e) {
            throw new WrongSetup(SqlProblems.explain(e).getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw new WrongSetup(file + ": a backslash must be doubled", e);
        }
    }
}
