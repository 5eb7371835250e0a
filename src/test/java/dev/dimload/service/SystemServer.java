package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A server from a system package, run by a test on a free loopback port, in a folder of its own. */
final class SystemServer implements AutoCloseable {
    private final Path program;
    private final Path folder;
    private final int port;
    private final List<Process> started = new ArrayList<>();

    /** Skips the test where the program is not installed, unless CI is set. */
    SystemServer(String name) throws IOException {
        Optional<Path> found = find(name);
        if (System.getenv("CI") == null) {
            assumeTrue(found.isPresent(), name + " is not installed, so the tests against it are skipped");
        }
        program = found.orElseThrow(() -> new AssertionError(name + " is not installed, and CI needs it"));
        folder = Files.createTempDirectory("dimload-" + name);
        try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            port = unused.getLocalPort();
        }
    }

    static Optional<Path> find(String name) {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    Path folder() {
        return folder;
    }

    int port() {
        return port;
    }

    /** Returns when the server listens. */
    void start(List<String> arguments) throws IOException {
        Path log = folder.resolve("output.log");
        Process process = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), arguments.stream())
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        started.add(process);
        Scene.until(() -> !process.isAlive() || listens());
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    private boolean listens() {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
        FileUtils.deleteQuietly(folder.toFile());
    }
}
