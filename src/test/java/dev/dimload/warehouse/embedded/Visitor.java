package dev.dimload.warehouse.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.TestDatabase;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.warehouse.server.Database;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Another process that uses a home's embedded database, until its input ends. */
final class Visitor implements AutoCloseable {
    private final Process process;

    private Visitor(Process process) {
        this.process = process;
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        try (Database database = LedgerSchema.open(Path.of(arguments[0]), Map.of());
                Connection connection = database.connection()) {
            System.out.println(
                    TestDatabase.rows(connection, "select 'connected'").get(0));
            System.in.readAllBytes();
        }
    }

    static Visitor start(Path home, Map<String, String> env) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        Visitor.class.getName(),
                        home.toString())
                .redirectErrorStream(true);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().putAll(env);
        return new Visitor(builder.start());
    }

    static Visitor start(Path home) throws IOException {
        return start(home, Map.of());
    }

    Visitor connected() throws IOException {
        List<String> said = new ArrayList<>();
        BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.equals("connected")) {
                return this;
            }
            said.add(line);
        }
        throw new AssertionError(String.join("\n", said));
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
