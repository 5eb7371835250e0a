package dev.dimload.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.ledger.LedgerSchema;
import dev.dimload.warehouse.server.Database;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** A scratch home with an embedded PostgreSQL, and dimload as its own process. */
final class Rig implements AutoCloseable {
    private final String launcher;
    private final Path home = Files.createTempDirectory("dimload-bench-");
    private final Database database;
    private final Connection connection;
    private String javaOptions = "";

    /** Something to time. */
    interface Work {
        void run() throws Exception;
    }

    Rig(String launcher) throws IOException, SQLException {
        this.launcher = launcher;
        try (Database unset = LedgerSchema.open(home, Map.of());
                Connection first = unset.unpooled();
                Statement statement = first.createStatement()) {
            first.setAutoCommit(true);
            for (String setting : List.of("shared_buffers = '1GB'", "max_wal_size = '8GB'", "autovacuum = off")) {
                statement.execute("alter system set " + setting);
            }
        }
        database = LedgerSchema.open(home, Map.of());
        connection = connect();
    }

    /** With a server of the caller's own. */
    Rig(String launcher, String url) throws IOException, SQLException {
        this.launcher = launcher;
        database = LedgerSchema.open(home, Map.of("DIMLOAD_DATABASE_URL", url));
        connection = connect();
    }

    private Connection connect() throws SQLException {
        Connection made = database.unpooled();
        made.setAutoCommit(true);
        try (Statement statement = made.createStatement()) {
            statement.execute("set temp_buffers = '256MB'");
        }
        return made;
    }

    Connection connection() {
        return connection;
    }

    Path file(String name) {
        return home.resolve("given").resolve(name);
    }

    void javaOptions(String options) {
        javaOptions = options;
    }

    void feed(String name, String definition) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("routes")).resolve(name + ".yaml"), definition);
    }

    void sql(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    String value(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }

    /** Seconds, from a quiet database, and from just before the service's next poll. */
    double time(Work work) throws Exception {
        sql("vacuum analyze");
        sql("checkpoint");
        Thread.sleep(Math.floorMod(950 - System.currentTimeMillis(), 1000));
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    void command(String... arguments) throws IOException, InterruptedException {
        Process process = start(arguments).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0 || output.startsWith("skipped")) {
            throw new IllegalStateException(output);
        }
    }

    Service service() throws IOException {
        return service(0);
    }

    /** With its pages on this port, or with none for 0. */
    Service service(int port) throws IOException {
        Process process = start("run", "--json", "--port", Integer.toString(port))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return new Service(process, process.inputReader(UTF_8), home.resolve("inbox"));
    }

    /** A running {@code dimload run}. */
    record Service(Process process, BufferedReader lines, Path inbox) implements AutoCloseable {
        /** From the drop to the last file's line. */
        void load(String feed, Path... files) throws IOException {
            for (Path file : files) {
                Files.createLink(Files.createDirectories(inbox.resolve(feed)).resolve(file.getFileName()), file);
            }
            for (int i = 0; i < files.length; i++) {
                String line = String.valueOf(lines.readLine());
                if (!line.contains("\"status\":\"loaded\"")) {
                    throw new IllegalStateException(line);
                }
            }
        }

        @Override
        public void close() {
            process.destroy();
            process.onExit().join();
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        connection.close();
        database.close();
        FileUtils.deleteDirectory(home.toFile());
    }

    private ProcessBuilder start(String... arguments) {
        List<String> command = new ArrayList<>(List.of(launcher, "--home", home.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("DIMLOAD_DATABASE_URL", database.clientUrl());
        builder.environment().merge("JAVA_OPTS", javaOptions, (given, own) -> given + " " + own);
        return builder;
    }
}
