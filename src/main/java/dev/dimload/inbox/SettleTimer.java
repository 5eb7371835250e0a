package dev.dimload.inbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells how much longer a file must stay unchanged before it is taken. */
final class SettleTimer {
    private record Look(long size, FileTime modified, Instant since) {}

    private final Map<Path, Look> looks = new ConcurrentHashMap<>();

    /** Zero once it has settled, or has gone. */
    Duration remaining(Path file, Duration settle) {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            Look look = looks.get(file);
            if (look == null || look.size() != now.size() || !look.modified().equals(now.lastModifiedTime())) {
                look = new Look(now.size(), now.lastModifiedTime(), look == null ? lastTouched(file) : Instant.now());
                looks.put(file, look);
            }
            Duration left = Duration.between(Instant.now(), look.since().plus(settle));
            return left.isNegative() ? Duration.ZERO : left;
        } catch (IOException gone) {
            return Duration.ZERO;
        }
    }

    void keepOnly(Set<Path> files) {
        looks.keySet().retainAll(files);
    }

    // A copy can set any modification time, but not the change time. Without one, the file is watched from now.
    private static Instant lastTouched(Path file) throws IOException {
        Instant now = Instant.now();
        if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return now;
        }
        Instant changed = ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS)).toInstant();
        return changed.isBefore(now) ? changed : now;
    }
}
