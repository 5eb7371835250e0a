package dev.dimload.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which version of a member a fact takes. */
public final class VersionSelector {
    private VersionSelector() {}

    /** The versions that a lookup can pick, in time order. A placeholder is one only while it is alone. */
    public static List<Version> candidates(List<Version> rows) {
        List<Version> candidates = new ArrayList<>(rows);
        candidates.removeIf(row -> row.isEmpty());
        if (candidates.size() > 1) {
            if (!candidates.stream().allMatch(Version::inferred)) {
                candidates.removeIf(Version::inferred);
            }
            candidates.sort(Version.IN_TIME);
        }
        return candidates;
    }

    /** The last candidate that starts at or before the time, else the first. No time takes the newest. */
    public static Version at(List<Version> candidates, @Nullable Instant time) {
        int index = candidates.size() - 1;
        while (index > 0
                && time != null
                && candidates.get(index).period().start().isAfter(time)) {
            index--;
        }
        return candidates.get(index);
    }

    /**
     * The version that a fact with no time has now, if it was loaded just before each of the member's last {@code entries},
     * and then if it was loaded after them all. That is the newest of its day, or the newest whenever its own was taken
     * away. One of the rows must be a candidate.
     */
    public static List<Version> takenBefore(List<Version> rows, List<JournalEntry> entries) {
        List<Version> later = candidates(rows);
        // It goes back in time, and keeps for each candidate of the day where a fact on it has ended up by today.
        Map<Long, Version> fates = later.stream().collect(toMap(Version::id, row -> row));
        Deque<Version> taken = new ArrayDeque<>(List.of(at(later, null)));
        List<Version> state = rows;
        boolean isKnownNext = true;
        for (int i = entries.size() - 1; i >= 0; i--) {
            state = entries.get(i).rewindWhatIsLeft(state).rows();
            List<Version> candidates = candidates(state);
            // The fact of a member that was not known took a placeholder, which became its first version.
            Version ofPlaceholder = requireNonNull(fates.get(later.get(0).id()));
            if (candidates.isEmpty()) {
                taken.push(ofPlaceholder);
            } else {
                Map<Long, Version> next = fates;
                Version ofGone = isKnownNext ? taken.element() : ofPlaceholder;
                fates = candidates.stream().collect(toMap(Version::id, row -> next.getOrDefault(row.id(), ofGone)));
                later = candidates;
                taken.push(requireNonNull(fates.get(at(candidates, null).id())));
            }
            isKnownNext = !candidates.isEmpty();
        }
        return List.copyOf(taken);
    }

    /**
     * The versions that another program added, at times that nothing records. They are what is left without all the
     * member's {@code entries}, but for its first row, which has no entry even if a load made it.
     */
    public static List<Version> addedByOthers(List<Version> rows, List<JournalEntry> entries) {
        List<Version> state = rows;
        for (int i = entries.size() - 1; i >= 0; i--) {
            state = entries.get(i).rewindWhatIsLeft(state).rows();
        }
        return candidates(state).stream().skip(1).toList();
    }

    /** The earliest time for which the two sets of rows give different picks; {@code Instant.MIN} if a pick is gone. */
    public static Optional<Instant> firstDifference(List<Version> before, List<Version> after) {
        List<Version> old = candidates(before);
        List<Version> now = candidates(after);
        if (old.isEmpty()) {
            return Optional.empty();
        }
        Set<Long> kept = now.stream().map(Version::id).collect(toSet());
        if (!old.stream().allMatch(row -> kept.contains(row.id()))
                || old.get(0).id() != now.get(0).id()) {
            return Optional.of(Instant.MIN);
        }
        for (int i = 1; i < now.size(); i++) {
            Instant start = now.get(i).period().start();
            Instant oldStart = i < old.size() ? old.get(i).period().start() : Instant.MAX;
            if (!start.equals(oldStart) || old.get(i).id() != now.get(i).id()) {
                return Optional.of(start.isBefore(oldStart) ? start : oldStart);
            }
        }
        return Optional.empty();
    }
}
