package dev.dimload.warehouse.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Outage;
import dev.dimload.problem.OwnerOnly;
import dev.dimload.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The embedded server's files and life cycle. The caller sees to it that only one process acts at a time. */
final class Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
    private static final String SUPERUSER = "postgres";
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration RECOVERY = Duration.ofMinutes(10);
    private static final long LOG_LIMIT = 1 << 20;
    private static final String PID_FILE = "postmaster.pid";
    private static final int PORT_LINE = 3;
    private static final int STATUS_LINE = 7;

    private final Programs programs;
    private final Path data;
    private final Path password;
    private final Path lastPort;
    private final Path log;

    /** The server's main process, as {@code postmaster.pid} describes it. */
    record Postmaster(ProcessHandle process, int port, boolean ready) {}

    Cluster(Path folder) {
        programs = new Programs(folder);
        data = folder.resolve("data");
        password = folder.resolve("password");
        lastPort = folder.resolve("port");
        log = folder.resolve("server.log");
    }

    EmbeddedServer.Login ensureRunning() throws IOException {
        // A process that was killed may have left the server halfway up or halfway down.
        Programs.waitWhile(() -> postmaster().filter(server -> !server.ready()).isPresent(), RECOVERY);
        Optional<Postmaster> running = postmaster();
        int port = running.isPresent() ? running.get().port() : start();
        return new EmbeddedServer.Login(
                LOOPBACK + ":" + port, SUPERUSER, Files.readString(password).strip());
    }

    void stop() throws IOException {
        if (postmaster().isEmpty()) {
            programs.killOrphans();
            return;
        }
        if (!programs.run("pg_ctl", data, "stop", "--mode=fast", "--no-wait")) {
            throw failure("stop", programs.output());
        }
        Programs.waitWhile(() -> postmaster().isPresent(), RECOVERY);
    }

    /** Empty if no server is alive on the data folder. */
    Optional<Postmaster> postmaster() {
        List<String> lines;
        try {
            lines = Files.readAllLines(data.resolve(PID_FILE), ISO_8859_1);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw Problems.explain(e);
        }
        if (lines.size() <= PORT_LINE || !lines.get(0).matches("\\d{1,10}")) {
            return Optional.empty();
        }
        boolean ready = lines.size() > STATUS_LINE && lines.get(STATUS_LINE).startsWith("ready");
        return ProcessHandle.of(Long.parseLong(lines.get(0)))
                .filter(programs::owns)
                .map(process -> new Postmaster(
                        process, Integer.parseInt(lines.get(PORT_LINE).strip()), ready));
    }

    private int start() throws IOException {
        programs.killOrphans();
        if (!Files.exists(data)) {
            create();
        }
        Files.deleteIfExists(data.resolve(PID_FILE));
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

    /** Builds the data folder under another name and then renames it, so that a crash cannot leave half of one. */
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
            Path file = draft.resolve("postgresql.conf");
            Files.write(file, settings.readAllBytes(), StandardOpenOption.APPEND, StandardOpenOption.SYNC);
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
