package dev.dimload.inbox;

import dev.dimload.ledger.LoadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.Uncheck;

/**
 * A file that was renamed into the hidden work folder before being read, so that a sender who replaces it loses
 * nothing. The ledger records the id with the load, which tells after a crash whether to move the file or to load it.
 * Only the holder of the feed's lock touches a claim.
 */
public record Claim(Inbox inbox, UUID id, Path file) {

    /** Nothing where another instance took the file first. */
    public static Optional<Claim> take(Inbox inbox, Path waiting) {
        UUID id = UUID.randomUUID();
        Claim claim = new Claim(inbox, id, inbox.work().resolve(id.toString()).resolve(waiting.getFileName()));
        try {
            Files.createDirectories(claim.folder());
            try {
                Files.move(waiting, claim.file(), StandardCopyOption.ATOMIC_MOVE);
            } catch (NoSuchFileException taken) {
                return Optional.empty();
            } finally {
                claim.folder().toFile().delete(); // Only an empty one goes.
            }
            marker(waiting).toFile().delete();
            return Optional.of(claim);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Claim> all(Inbox inbox) {
        return Inbox.list(inbox.work()).stream()
                .filter(folder -> String.valueOf(folder.getFileName())
                        .matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"))
                .flatMap(folder -> Inbox.list(folder).stream()
                        .map(file -> new Claim(inbox, UUID.fromString(String.valueOf(folder.getFileName())), file)))
                .toList();
    }

    static Path marker(Path file) {
        return file.resolveSibling(file.getFileName() + ".done");
    }

    public String name() {
        return String.valueOf(file.getFileName());
    }

    /** Notes that a load of it begins, and tells how many before this one ended with the process. */
    public long beginAttempt() {
        Uncheck.run(() -> Files.write(attempts(), new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND));
        return Uncheck.get(() -> Files.size(attempts())) - 1;
    }

    /** Moves the file to {@code done/}, or to {@code failed/} with its reason beside it. */
    public void archive(LoadRecord load) {
        Archive.store(inbox, file, load);
        if (load.receipt().retries() != null) {
            inbox.failed().resolve(name() + Inbox.REASON).toFile().delete();
        }
        release();
    }

    /** Back to the inbox, for a load that is known not to have committed. It stays claimed if its name is taken. */
    public void giveBack(boolean withDoneFile) {
        attempts().toFile().delete();
        Path waiting = inbox.folder().resolve(name());
        if (withDoneFile && Files.notExists(waiting)) {
            Uncheck.run(() -> Files.write(marker(waiting), new byte[0]));
        }
        Archive.reopen(inbox, file);
        release();
    }

    /** Ends the attempt in hand, and the claim too if the file has left it. */
    public void release() {
        attempts().toFile().delete();
        folder().toFile().delete();
    }

    private Path folder() {
        return inbox.work().resolve(id.toString());
    }

    private Path attempts() {
        return inbox.work().resolve(id + ".attempts");
    }
}
