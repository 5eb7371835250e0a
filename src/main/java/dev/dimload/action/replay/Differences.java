package dev.dimload.action.replay;

import dev.dimload.history.Outcome;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Reloader;
import dev.dimload.value.MessageText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** How a table differs after a replay: counts, a few of the rows, and what else its user should know. */
public final class Differences {
    private static final int SAMPLED = 10;
    private static final int LONGEST_VALUE = 200;

    public enum Change {
        ADDED,
        CHANGED,
        REMOVED
    }

    /** A row that is added or removed has no column. */
    public record Sample(
            Change change,
            String row,
            @Nullable String column,
            @Nullable String before,
            @Nullable String after) {}

    private final long[] counts = new long[Change.values().length];
    private final List<Sample> sample = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();

    private final List<String> drifts = new ArrayList<>();
    private int loads;
    private long rowsRead;
    private long repointed;
    private long lookedUp;

    void read(LoadRecord load, Reloader.Reloaded again) {
        loads++;
        rowsRead += again.counts().read();
        long rejected = again.counts().of(Outcome.REJECTED);
        if (rejected > load.counts().of(Outcome.REJECTED)) {
            note("%s now has %s, the first at %s"
                    .formatted(
                            load.title(),
                            MessageText.count(rejected, "bad row"),
                            MessageText.line(again.firstRejects().get(0))));
        }
    }

    /** True where the caller should describe such a row too. */
    boolean count(Change change, long rows) {
        counts[change.ordinal()] += rows;
        return counts[change.ordinal()] - rows < SAMPLED;
    }

    void describe(Change change, String row, @Nullable String column, @Nullable String before, @Nullable String after) {
        sample.add(new Sample(change, StringUtils.abbreviate(row, LONGEST_VALUE), column, cut(before), cut(after)));
    }

    void repointed(long facts) {
        repointed += facts;
    }

    /** Keys that a dimension's own lookups wrote. */
    void lookedUp(long keys) {
        lookedUp += keys;
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** Something other than the feed and its files has changed since the loads, and so makes a difference. */
    void drifted(String how) {
        drifts.add(how);
    }

    Optional<String> firstDrift() {
        return drifts.stream().findFirst();
    }

    boolean isEmpty() {
        return Arrays.stream(counts).sum() + repointed + lookedUp == 0;
    }

    public List<Sample> sample() {
        return sample.stream().sorted(Comparator.comparing(Sample::change)).toList();
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** Such as "2 loads of 4 rows: 1 row added, 1 changed, 0 removed". */
    public String summary() {
        String read = loads == 0
                ? ""
                : MessageText.count(loads, "load") + " of " + MessageText.count(rowsRead, "row") + " read again: ";
        if (isEmpty()) {
            return read + "no difference";
        }
        return read + MessageText.count(counts[0], "row") + " added, " + MessageText.number(counts[1]) + " changed, "
                + MessageText.number(counts[2]) + " removed"
                + (repointed == 0 ? "" : ", " + MessageText.count(repointed, "fact") + " re-pointed")
                + (lookedUp == 0 ? "" : ", " + MessageText.count(lookedUp, "key") + " looked up");
    }

    private static @Nullable String cut(@Nullable String value) {
        return value == null ? null : StringUtils.abbreviate(value, LONGEST_VALUE);
    }
}
