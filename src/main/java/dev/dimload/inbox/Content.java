package dev.dimload.inbox;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.problem.Refusal;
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
import org.apache.commons.io.input.BoundedInputStream;

/** What a file held at one moment. */
public record Content(long size, FileTime modified, String hash) {
    private static final int BUFFER_BYTES = 1 << 16;

    public static Content of(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return new Content(attributes.size(), attributes.lastModifiedTime(), hash(file, attributes.size()));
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
        HashStream128 digest = Hashing.xxh3_128().hashStream();
        try (InputStream in = BoundedInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setMaxCount(bytes)
                .get()) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                digest.putBytes(buffer, 0, read);
            }
        }
        return HexFormat.of().formatHex(digest.get().toByteArray());
    }
}
