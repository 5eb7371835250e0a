package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;

import dev.dimload.value.MessageText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
    private final List<String> toDo = new ArrayList<>();
    private int loads;
    private long rowsRead;
    private long repointed;
    private long lookedUp;

    void read(long rows) {
        loads++;
        rowsRead += rows;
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

    /** A note that the ledger keeps too, so it must hold no values of rows. */
    void toDo(String sentence) {
        toDo.add(sentence);
        note(sentence);
    }

    boolean isEmpty() {
        return Arrays.stream(counts).sum() + repointed + lookedUp == 0;
    }

    String forLedger() {
        return Stream.concat(Stream.of(summary()), toDo.stream()).collect(joining("; "));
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
