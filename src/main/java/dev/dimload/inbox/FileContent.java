package dev.dimload.inbox;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.problem.Refusal;
import dev.dimload.source.FileLimits;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** What a file held at one moment. Only a gzip has an {@code unpackedHash}. */
public record FileContent(
        long size, FileTime modified, String hash, @Nullable String unpackedHash) {
    private static final int BUFFER_BYTES = 1 << 16;

    public static FileContent of(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            long size = attributes.size();
            return new FileContent(size, attributes.lastModifiedTime(), hash(file, size), unpackedHash(file, size));
        } catch (AccessDeniedException e) {
            throw new Refusal("dimload may not read it; check its permissions", e);
        } catch (NoSuchFileException e) {
            throw new Refusal("it is no longer there", e);
        } catch (IOException e) {
            // A disk or a share that falters says nothing against the file.
            throw new UncheckedIOException(e);
        }
    }

    public boolean isStillIn(Path file) {
        try {
            return Files.size(file) == size && Files.getLastModifiedTime(file).equals(modified);
        } catch (IOException e) {
            return false;
        }
    }

    static String hash(Path file, long bytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return hash(in, bytes);
        }
    }

    /** Null also for a gzip that is damaged or swells past the limit, which its reader will refuse. */
    private static @Nullable String unpackedHash(Path file, long size) throws IOException {
        try (InputStream stored = Files.newInputStream(file);
                InputStream in = new GZIPInputStream(stored, BUFFER_BYTES)) {
            String hash = hash(in, FileLimits.mostUnpacked(size));
            return in.read() < 0 ? hash : null;
        } catch (ZipException | EOFException noSoundGzip) {
            return null;
        }
    }

    private static String hash(InputStream content, long bytes) throws IOException {
        HashStream128 digest = Hashing.xxh3_128().hashStream();
        InputStream in = BoundedInputStream.builder()
                .setInputStream(content)
                .setMaxCount(bytes)
                .get();
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            digest.putBytes(buffer, 0, read);
        }
        return HexFormat.of().formatHex(digest.get().toByteArray());
    }
}
