package dev.dimload.ledger;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What arrived, and when.
 *
 * @param name the file's own name, without the load id that {@code done/} and {@code failed/} put before it
 * @param claim the inbox's claim on the file; null for one that came another way
 * @param hash of the first {@code size} bytes; null for a query
 * @param unpackedHash of the content of a compressed file; null for any other
 * @param arrivedAt for a file that keeps its place, when it first arrived
 * @param retries the earlier load of the same file, whose place it keeps
 */
public record Receipt(
        String feed,
        String name,
        @Nullable UUID claim,
        long size,
        @Nullable String hash,
        @Nullable String unpackedHash,
        @Nullable Instant asOf,
        Instant arrivedAt,
        @Nullable Long retries) {

    /** For a load that did load. */
    public boolean isQuery() {
        return hash == null;
    }

    /** Whether both hold the same bytes, as they lie on disk or once they are unpacked. */
    public boolean hasSameContent(Receipt other) {
        return hash != null && (hash.equals(other.hash) || contentHash().equals(other.contentHash()));
    }

    String contentHash() {
        return String.valueOf(unpackedHash == null ? hash : unpackedHash);
    }
}
