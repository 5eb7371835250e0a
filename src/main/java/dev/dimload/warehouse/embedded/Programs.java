package dev.dimload.warehouse.embedded;

import dev.dimload.problem.Outage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Runs the embedded server's programs, and knows their processes from all others. */
public record Programs(Path folder) {
    public static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    /** Runs a program on a data folder, and tells whether it succeeded. What it said is in {@link #output()}. */
    boolean run(String program, Path data, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(Unprivileged.prefix(data));
        command.add(Binaries.in(folder)
                .resolve(WINDOWS ? program + ".exe" : program)
                .toString());
        command.addAll(List.of("-D", data.toString()));
        command.addAll(List.of(arguments));
        // A file and not a pipe, which the server would inherit and hold open.
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output().toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.startsWith("DIMLOAD_"));
        builder.environment().put("LC_ALL", "C");
        return await(builder.start()) == 0;
    }

    Path output() {
        return folder.resolve("command.log");
    }

    /** A process id alone proves nothing: after a crash, it may have gone to any other program. */
    public boolean owns(ProcessHandle process) {
        String binaries = folder + File.separator + Binaries.FOLDER_PREFIX;
        return process.info()
                .command()
                .filter(command -> command.startsWith(binaries))
                .isPresent();
    }

    /** Ends what a killed server or a killed start has left running, which would keep a new server from starting. */
    void endOrphans() {
        List<ProcessHandle> orphans =
                ProcessHandle.allProcesses().filter(this::owns).toList();
        orphans.forEach(ProcessHandle::destroyForcibly);
        waitWhile(() -> orphans.stream().anyMatch(this::owns), Duration.ofSeconds(10));
    }

    static int await(Process process) {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    static void waitWhile(BooleanSupplier condition, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static Outage interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new Outage("stopped while waiting for the embedded database", cause);
    }
}
