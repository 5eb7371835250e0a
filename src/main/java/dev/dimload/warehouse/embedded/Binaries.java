package dev.dimload.warehouse.embedded;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.server.DatabaseSetting;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.io.file.PathUtils;

/** The PostgreSQL programs for this platform, unpacked from the class path. */
public final class Binaries {
    /** The version of the binaries in the POM. A new one unpacks beside the old. */
    public static final String VERSION = "17.5";

    static final String FOLDER_PREFIX = "postgresql-";

    private static final int EXECUTABLE = 0b001_000_000;

    private Binaries() {}

    /** The folder of the programs, which are unpacked if they are missing. */
    static Path in(Path folder) throws IOException {
        String platform = platform(
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Files.exists(Path.of("/etc/alpine-release")));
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

    public static String platform(String system, String architecture, boolean alpine) {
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
        InputStream archive = Binaries.class.getResourceAsStream("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new WrongSetup("there is no embedded PostgreSQL for " + platform + ": name a warehouse in "
                    + DatabaseSetting.VARIABLE);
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
}
