package dev.dimload.feed;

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

/** A home's {@code application.properties}. */
public record HomeSettings(Path home) {
    public Properties all() {
        Properties properties = new Properties();
        try {
            properties.load(
                    new StringReader(new String(Files.readAllBytes(file()), UTF_8).replaceFirst("^\\uFEFF", "")));
            return properties;
        } catch (NoSuchFileException e) {
            return properties;
        } catch (IOException e) {
            throw new WrongSetup("cannot read " + file() + ": check that it is a file, and its permissions", e);
        } catch (IllegalArgumentException e) {
            throw new WrongSetup(file() + ": a backslash must be doubled", e);
        }
    }

    /** The environment variable, else the property with its {@code {{env:NAME}}} filled in. Empty counts as unset. */
    public Optional<String> find(String variable, String property, Map<String, String> env) {
        return Optional.of(env.getOrDefault(variable, "").strip())
                .filter(value -> !value.isEmpty())
                .or(() -> Optional.of(filledIn(property, env).strip()))
                .filter(value -> !value.isEmpty());
    }

    private String filledIn(String property, Map<String, String> env) {
        return new Environment(env)
                .fillProperty(
                        all().getProperty(property, ""),
                        variable -> new WrongSetup(file() + ": " + property + " needs the environment variable "
                                + variable + ", which is not set"));
    }

    private Path file() {
        return home.resolve("application.properties");
    }
}
