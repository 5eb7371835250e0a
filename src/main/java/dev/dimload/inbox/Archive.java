package dev.dimload.inbox;

import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Moves files into {@code done/} and {@code failed/} and back out, and never over another file. */
public final class Archive {
    private static final Pattern PREFIXED = Pattern.compile("([1-9]\\d{0,17})_.+", Pattern.DOTALL);

    private Archive() {}

    public static void store(Inbox inbox, Path file, LoadRecord load) {
        Path target = inbox.archived(load);
        try {
            inbox.create();
            // A new or restored database hands out ids that the folder has seen before.
            for (int copy = 1; Files.exists(target, LinkOption.NOFOLLOW_LINKS); copy++) {
                Path earlier = Files.createDirectories(target.resolveSibling("earlier-" + copy))
                        .resolve(target.getFileName());
                if (Files.notExists(earlier, LinkOption.NOFOLLOW_LINKS)) {
                    Files.move(target, earlier);
                    reason(target).toFile().renameTo(reason(earlier).toFile());
                }
            }
            if (load.error() != null) {
                Files.writeString(
                        DerivedFiles.create(reason(target), file),
                        load.error()
                                + "\n\nMend the file and move it back to the inbox under the name it has here, so that it keeps its place in time.\n");
            }
            Files.move(file, target);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts a file back in the inbox under the name it has now, unless another waits there under that name. */
    public static void reopen(Inbox inbox, Path file) {
        try {
            Files.move(file, inbox.folder().resolve(file.getFileName()));
        } catch (FileAlreadyExistsException taken) {
            // It stays where it is, and is tried again from there.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path reason(Path file) {
        return file.resolveSibling(file.getFileName() + Inbox.REASON);
    }

    public static boolean mayBeArchivedName(String name) {
        return PREFIXED.matcher(name).matches();
    }

    /** The number that its name starts with, where that may be a load's id. */
    public static Optional<Long> idIn(Path file) {
        return idIn(String.valueOf(file.getFileName()));
    }

    private static Optional<Long> idIn(String name) {
        Matcher prefixed = PREFIXED.matcher(name);
        return prefixed.matches() ? Optional.of(Long.valueOf(prefixed.group(1))) : Optional.empty();
    }

    /** The load that gave the file this name, if the name is more than a look-alike. */
    public static Optional<LoadRecord> loadOf(Ledger ledger, String feed, String name) {
        return idIn(name)
                .flatMap(ledger::find)
                .filter(load -> load.feed().equals(feed))
                .filter(LoadRecord::keepsInput)
                .filter(load -> Inbox.archivedName(load).equals(name));
    }
}
