package dev.dimload.warehouse.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.dimload.problem.WrongSetup;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks who uses an embedded server. Each process holds a shared lock on one file, which the system takes back however
 * the process ends. A lock on a second file lets one process at a time arrive, start the server or leave.
 */
final class ServerUsageLock {
    /** File locks belong to a whole process, so its users of one folder must share them. */
    private static final Map<Path, ServerUsageLock> BY_FOLDER = new ConcurrentHashMap<>();

    private final Path folder;
    private @Nullable FileLock sharedLock;
    private int users;

    interface Action<T> {
        T run() throws IOException;
    }

    private ServerUsageLock(Path folder) {
        this.folder = folder;
    }

    static ServerUsageLock join(Path realFolder) throws IOException {
        ServerUsageLock usage = BY_FOLDER.computeIfAbsent(realFolder, ServerUsageLock::new);
        usage.exclusively(usage::addUser);
        return usage;
    }

    Path folder() {
        return folder;
    }

    synchronized <T> T exclusively(Action<T> action) throws IOException {
        try (FileChannel turn = FileChannel.open(folder.resolve("turn.lock"), CREATE, WRITE)) {
            turn.lock();
            return action.run();
        }
    }

    /** Closes the server if no other user remains, in this process or any other. */
    synchronized void leave(Closeable server) throws IOException {
        users--;
        if (users == 0) {
            FileLock held = requireNonNull(sharedLock);
            sharedLock = null;
            try (FileChannel channel = held.channel()) {
                exclusively(() -> {
                    held.release();
                    boolean last = isAlone(channel);
                    if (last) {
                        server.close();
                    }
                    return last;
                });
            }
        }
    }

    private int addUser() throws IOException {
        if (sharedLock == null) {
            FileChannel channel = FileChannel.open(folder.resolve("users.lock"), CREATE, READ, WRITE);
            try {
                requireSameMachine(isAlone(channel));
                sharedLock = channel.lock(0, Long.MAX_VALUE, true);
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        }
        return ++users;
    }

    private static boolean isAlone(FileChannel channel) throws IOException {
        try (FileLock sole = channel.tryLock()) {
            return sole != null;
        }
    }

    /** From another container the running server would look dead, and a second one on its files would ruin them. */
    private void requireSameMachine(boolean alone) throws IOException {
        Path file = folder.resolve("machine");
        String machine = machine();
        if (alone || !Files.exists(file)) {
            Files.writeString(file, machine);
        } else if (!Files.readString(file).equals(machine)) {
            throw new WrongSetup("the embedded database in " + folder + " is in use from another machine or container: "
                    + "run the command there, or " + EmbeddedServer.ALTERNATIVE);
        }
    }

    private static String machine() throws IOException {
        Path boot = Path.of("/proc/sys/kernel/random/boot_id");
        Path processes = Path.of("/proc/self/ns/pid");
        return Files.isReadable(boot) && Files.isSymbolicLink(processes)
                ? Files.readAllLines(boot) + " " + Files.readSymbolicLink(processes)
                : System.getProperty("os.name");
    }
}
