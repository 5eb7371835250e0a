package dev.dimload.action.status;

import static java.util.stream.Collectors.toMap;

import dev.dimload.inbox.Inboxes;
import dev.dimload.problem.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What only a process that polls can know. It leaves this in a file of its home, for commands to read whether or not
 * the database answers.
 *
 * @param running whether a service is at work, and so keeps this up to date
 * @param inForce the feeds that it has a definition of
 * @param blocked why feeds wait, by their names
 * @param routes why the user's routes fail, by what the log calls them
 */
public record RunState(
        Instant at, boolean running, Set<String> inForce, Map<String, String> blocked, Map<String, String> routes) {
    private static final RunState NONE = new RunState(Instant.EPOCH, false, Set.of(), Map.of(), Map.of());
    private static final String FILE = ".last-run";
    private static final String BLOCKED = "blocked.";
    private static final String ROUTE = "route.";
    private static final Duration RENEWED_AFTER = Duration.ofSeconds(10);

    /** A service that has not renewed its file for this long was killed. */
    private static final Duration SILENCE = Duration.ofMinutes(1);

    public static RunState read(Inboxes inboxes) {
        Path file = inboxes.folder().resolve(FILE);
        try (InputStream content = Files.newInputStream(file)) {
            Properties stored = new Properties();
            stored.load(content);
            Instant at = Files.getLastModifiedTime(file).toInstant();
            return new RunState(
                    at,
                    Boolean.parseBoolean(stored.getProperty("running"))
                            && at.plus(SILENCE).isAfter(Instant.now()),
                    Set.copyOf(List.of(StringUtils.split(stored.getProperty("feeds", "")))),
                    under(BLOCKED, stored),
                    under(ROUTE, stored));
        } catch (IOException | IllegalArgumentException missingOrDamaged) {
            return NONE;
        }
    }

    /** For a feed whose file is wrong, or with null for all feeds. */
    public String whatIsInForce(@Nullable String feed) {
        if (!running) {
            return "no definition is in force, as no service is running and none can start";
        }
        return feed == null || inForce.contains(feed)
                ? "the last good definition stays in force"
                : "no definition is in force, and the feed loads nothing";
    }

    /** Replaces what the file says. A process that has ended with nothing to tell leaves no file. */
    public void write(Inboxes inboxes) throws IOException {
        Path file = inboxes.folder().resolve(FILE);
        if (!running && blocked.isEmpty() && routes.isEmpty()) {
            Files.deleteIfExists(file);
            return;
        }
        RunState stored = read(inboxes);
        if (running
                && stored.properties().equals(properties())
                && stored.at.plus(RENEWED_AFTER).isAfter(at)) {
            return;
        }
        Path draft = Files.createDirectories(inboxes.folder()).resolve(FILE + "." + UUID.randomUUID());
        try {
            try (OutputStream content = Files.newOutputStream(draft)) {
                properties().store(content, "What dimload run last knew, for dimload status");
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Properties properties() {
        Properties all = new Properties();
        all.setProperty("running", Boolean.toString(running));
        all.setProperty("feeds", String.join(" ", new TreeSet<>(inForce)));
        blocked.forEach((feed, reason) -> all.setProperty(BLOCKED + feed, Secrets.hide(reason)));
        routes.forEach((route, reason) -> all.setProperty(ROUTE + route, Secrets.hide(reason)));
        return all;
    }

    private static Map<String, String> under(String prefix, Properties stored) {
        return stored.stringPropertyNames().stream()
                .filter(name -> name.startsWith(prefix))
                .collect(toMap(name -> name.substring(prefix.length()), stored::getProperty));
    }
}
