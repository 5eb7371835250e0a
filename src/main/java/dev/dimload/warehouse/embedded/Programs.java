package dev.dimload.warehouse.embedded;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.SystemUtils;

/** PostgreSQL's programs, such as pg_ctl: unpacks them from the class path, runs them, and recognises their processes. */
record Programs(Path folder) {
    /** The version of the binaries in the POM. A new one unpacks beside the old. */
    static final String VERSION = "17.5";

    private static final String FOLDER_PREFIX = "postgresql-";
    private static final int EXECUTABLE = 0b001_000_000;

    /** Runs a program on a data folder, and tells whether it succeeded. What it said is in {@link #output()}. */
    boolean run(String program, Path data, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(Unprivileged.prefix(data));
        command.add(binFolder()
                .resolve(SystemUtils.IS_OS_WINDOWS ? program + ".exe" : program)
                .toString());
        command.addAll(List.of("-D", data.toString()));
        command.addAll(List.of(arguments));
        // The output goes to a file, because the server would inherit a pipe and hold it open.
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

    /** Checks the program's path, because after a crash the same process id may belong to any other program. */
    boolean owns(ProcessHandle process) {
        String binaries = folder + File.separator + FOLDER_PREFIX;
        return process.info()
                .command()
                .filter(command -> command.startsWith(binaries))
                .isPresent();
    }

    /** Ends what a killed server or a killed start has left running, which would keep a new server from starting. */
    void killOrphans() {
        List<ProcessHandle> orphans =
                ProcessHandle.allProcesses().filter(this::owns).toList();
        orphans.forEach(ProcessHandle::destroyForcibly);
        waitWhile(() -> orphans.stream().anyMatch(this::owns), Duration.ofSeconds(10));
    }

    /** The folder of the programs, which are unpacked if they are missing. */
    private Path binFolder() throws IOException {
        boolean alpine = Files.exists(Path.of("/etc/alpine-release"));
        String platform = platform(System.getProperty("os.name"), System.getProperty("os.arch"), alpine);
        Path target = folder.resolve(FOLDER_PREFIX + VERSION + "-" + platform);
        if (!Files.isDirectory(target)) {
            Path draft = folder.resolve("unpacking");
            if (Files.exists(draft)) {
                PathUtils.deleteDirectory(draft);
            }
            unpack(platform, draft);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        }
        return target.resolve("bin");
    }

    static String platform(String system, String architecture, boolean alpine) {
        String processor = switch (architecture) {
            case "amd64", "x86_64" -> "x86_64";
            case "aarch64", "arm64" -> "arm_64";
            default -> architecture;
        };
        if (system.startsWith("Windows")) {
            // Windows on Arm runs x86-64 programs.
            return "windows-x86_64";
        }
        if (system.startsWith("Mac")) {
            return "darwin-" + processor;
        }
        return system.toLowerCase(Locale.ROOT) + "-" + processor + (alpine ? "-alpine_linux" : "");
    }

    private static void unpack(String platform, Path target) throws IOException {
        InputStream archive = Programs.class.getResourceAsStream("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new WrongSetup("there is no embedded PostgreSQL for " + platform + ": " + EmbeddedServer.ALTERNATIVE);
        }
        try (archive;
                TarArchiveInputStream tar =
                        new TarArchiveInputStream(new XZCompressorInputStream(new BufferedInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (!entry.isDirectory()) {
                    extract(tar, entry, target);
                }
            }
        }
    }

    private static void extract(InputStream content, TarArchiveEntry entry, Path target) throws IOException {
        Path file = entry.resolveIn(target);
        Files.createDirectories(requireNonNull(file.getParent()));
        if (entry.isSymbolicLink()) {
            Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
            Files.copy(target.resolve(entry.getLinkName()), file, StandardCopyOption.COPY_ATTRIBUTES);
        } else {
            Files.copy(content, file);
            if ((entry.getMode() & EXECUTABLE) != 0 && !file.toFile().setExecutable(true, false)) {
                throw new IOException("cannot make " + file + " executable");
            }
        }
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
