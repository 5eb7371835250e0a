package dev.dimload.warehouse.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Outage;
import dev.dimload.warehouse.server.DatabaseUrl;
import dev.dimload.warehouse.server.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The embedded server's files and life cycle. The caller sees to it that only one process acts at a time. */
public final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
    private static final String SUPERUSER = "postgres";
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration RECOVERY = Duration.ofMinutes(10);
    private static final long LOG_LIMIT = 1 << 20;

    private final Programs programs;
    private final Path data;
    private final Path password;
    private final Path lastPort;
    private final Path log;

    public Cluster(Path folder) {
        programs = new Programs(folder);
        data = folder.resolve("data");
        password = folder.resolve("password");
        lastPort = folder.resolve("port");
        log = folder.resolve("server.log");
    }

    public DatabaseUrl ensureRunning() throws IOException {
        // A process that was killed may have left the server halfway up or halfway down.
        Programs.waitWhile(() -> postmaster().filter(server -> !server.ready()).isPresent(), RECOVERY);
        Optional<Postmaster> running = postmaster();
        int port = running.isPresent() ? running.get().port() : start();
        return new DatabaseUrl(
                LOOPBACK + ":" + port,
                SUPERUSER,
                SUPERUSER,
                Files.readString(password).strip(),
                Map.of("sslmode", "disable"));
    }

    /** Tells whether there was a server to stop. */
    public boolean stop() throws IOException {
        if (postmaster().isEmpty()) {
            programs.endOrphans();
            return false;
        }
        if (!programs.run("pg_ctl", data, "stop", "--mode=fast", "--no-wait")) {
            throw failure("stop", programs.output());
        }
        Programs.waitWhile(() -> postmaster().isPresent(), RECOVERY);
        return true;
    }

    private Optional<Postmaster> postmaster() {
        return Postmaster.of(data, programs);
    }

    private int start() throws IOException {
        programs.endOrphans();
        if (!Files.exists(data)) {
            create();
        }
        Files.deleteIfExists(data.resolve(Postmaster.FILE));
        // A copy of the folder may have lost the permissions that PostgreSQL insists on.
        OwnerOnly.folder(data);
        if (Files.exists(log) && Files.size(log) > LOG_LIMIT) {
            Files.move(log, log.resolveSibling("server.log.old"), StandardCopyOption.REPLACE_EXISTING);
        }
        int port = choosePort();
        if (!programs.run(
                "pg_ctl", data, "start", "--log=" + log, "--timeout=" + RECOVERY.toSeconds(), "--options=-p " + port)) {
            throw failure("start", Files.exists(log) ? log : programs.output());
        }
        return port;
    }

    /** Works under another name, so that a data folder is either whole or missing. */
    private void create() throws IOException {
        LOG.info("Creating the embedded database in {}", programs.folder());
        Path draft = data.resolveSibling("data.new");
        if (Files.exists(draft)) {
            PathUtils.deleteDirectory(draft);
        }
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        OwnerOnly.write(password, HexFormat.of().formatHex(secret) + "\n");
        boolean made = programs.run(
                "initdb",
                OwnerOnly.folder(draft),
                "--username=" + SUPERUSER,
                "--pwfile=" + password,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8");
        if (!made) {
            throw failure("create", programs.output());
        }
        try (InputStream settings = requireNonNull(Cluster.class.getResourceAsStream("embedded.conf"))) {
            Files.write(
                    draft.resolve("postgresql.conf"),
                    settings.readAllBytes(),
                    StandardOpenOption.APPEND,
                    StandardOpenOption.SYNC);
        }
        Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The same port as last time if it is free, so that other tools can keep their settings. */
    private int choosePort() throws IOException {
        String last = Files.exists(lastPort) ? Files.readString(lastPort).strip() : "";
        int port;
        try {
            port = freePort(Integer.parseInt(last));
        } catch (IOException | IllegalArgumentException takenOrUnknown) {
            port = freePort(0);
        }
        Files.writeString(lastPort, port + "\n");
        return port;
    }

    private static int freePort(int wanted) throws IOException {
        try (ServerSocket probe = new ServerSocket(wanted, 1, InetAddress.getAllByName(LOOPBACK)[0])) {
            return probe.getLocalPort();
        }
    }

    private static Outage failure(String action, Path output) throws IOException {
        List<String> lines =
                new String(Files.readAllBytes(output), UTF_8).strip().lines().toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - 5), lines.size());
        String reason = last.stream()
                .filter(line -> line.matches(".*(FATAL|PANIC|error).*"))
                .reduce((earlier, later) -> later)
                .orElse(String.join(" ", last));
        return new Outage("cannot " + action + " the embedded database: " + reason.strip() + " (see " + output + ")");
    }
}
