package dev.dimload.action.status;

import dev.dimload.feed.RowFeed;
import dev.dimload.inbox.InboxContents;
import dev.dimload.ledger.LoadRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one feed stands.
 *
 * @param recent its latest loads, newest first; none where the ledger cannot be read
 * @param contents null where its inbox cannot be listed
 */
public record FeedCondition(
        RowFeed feed, List<LoadRecord> recent, @Nullable InboxContents contents, List<Concern> concerns) {
    public static final int RECENT_LOADS = 24;

    public @Nullable LoadRecord lastLoad() {
        return recent.isEmpty() ? null : recent.get(0);
    }

    public List<InboxContents.Waiting> waiting() {
        return contents == null ? List.of() : contents.waiting();
    }

    public long failedFiles() {
        return count(Concern.Kind.FAILED_FILE);
    }

    public boolean isBlocked() {
        return count(Concern.Kind.BLOCKED) + count(Concern.Kind.TODO) > 0;
    }

    private long count(Concern.Kind kind) {
        return concerns.stream().filter(concern -> concern.kind() == kind).count();
    }
}
