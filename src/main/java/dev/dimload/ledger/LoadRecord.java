package dev.dimload.ledger;

import dev.dimload.value.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of the ledger.
 *
 * @param id {@link #DRY_RUN} for a load that was not kept
 * @param effective null for a file that was not loaded, or that failed before it was dated
 * @param endedLine whether the file's last line had its line end; null where that is not known
 * @param keepsPlace whether its file, put back in the inbox, counts as having arrived when it first did
 * @param notes what else a user should know about it, a sentence each
 */
public record LoadRecord(
        long id,
        Receipt receipt,
        Status status,
        @Nullable String error,
        @Nullable EffectiveTime effective,
        @Nullable Boolean endedLine,
        Counts counts,
        List<String> notes,
        boolean keepsPlace,
        Instant startedAt,
        Duration took) {
    public static final long DRY_RUN = 0;

    /** A load that has just ended. A failed one keeps its place. */
    public static LoadRecord of(
            Ledger.Ticket ticket,
            Receipt receipt,
            Status status,
            @Nullable String error,
            @Nullable EffectiveTime effective,
            @Nullable Boolean endedLine,
            Counts counts,
            List<String> notes,
            Duration took) {
        boolean failed = status == Status.FAILED;
        return new LoadRecord(
                ticket.id(), receipt, status, error, effective, endedLine, counts, notes, failed, ticket.now(), took);
    }

    /** Whether its input goes to the archive. One that did not come through the inbox does so only if it loaded. */
    public boolean keepsInput() {
        return receipt.claim() != null || status == Status.LOADED || status == Status.UNDONE;
    }

    public LoadRecord withSentences(@Nullable String otherError, List<String> otherNotes) {
        return new LoadRecord(
                id, receipt, status, otherError, effective, endedLine, counts, otherNotes, keepsPlace, startedAt, took);
    }

    public String feed() {
        return receipt.feed();
    }

    public String name() {
        return receipt.name();
    }

    /** As messages name it. */
    public String title() {
        return MessageText.line(name()) + " (load " + id + ")";
    }
}
