package dev.dimload.load;

import dev.dimload.feed.RowSettings;
import dev.dimload.history.Outcome;
import dev.dimload.history.Verdict.Difference;
import dev.dimload.inbox.Reports;
import dev.dimload.ledger.Counts;
import dev.dimload.ledger.RejectedKeys;
import dev.dimload.ledger.SampledChange;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Accounts for every row of a load: the counts, the reports, a sample of the changes, notes, and the limit on bad rows. */
public final class RowTally {
    private static final int SAMPLED_ROWS = 10;
    private static final int LONGEST_SAMPLE = 200;
    private static final int NAMED_REJECTS = 3;
    /** Reading goes on this far past the limit, so that one report shows most of what needs mending. */
    private static final int REJECTS_PAST_LIMIT = 1000;

    private final RowSettings settings;
    private final @Nullable Reports reports;
    private final long[] counts = new long[Outcome.values().length];
    private final List<SampledChange> sample = new ArrayList<>();
    private final List<String> firstRejects = new ArrayList<>();
    private final RejectedKeys rejectedKeys = new RejectedKeys();
    private final boolean[] reported = new boolean[counts.length];
    private final Set<String> notes = new LinkedHashSet<>();
    private long read;

    RowTally(RowSettings settings, @Nullable Reports reports) {
        this.settings = settings;
        this.reports = reports;
        settings.report().forEach(outcome -> reported[outcome.ordinal()] = reports != null);
    }

    /** Adds a sentence to what the load tells its user. */
    public void note(String format, Object... arguments) {
        notes.add(String.format(Locale.ROOT, format, arguments));
    }

    /** The rows of the result are counted as they are read. */
    void transformed(long incoming, long result) {
        long filtered = Math.max(incoming - result, 0);
        counts[Outcome.FILTERED.ordinal()] = filtered;
        read += filtered;
        note("the transform made %s of the file's %,d", MessageText.count(result, "row"), incoming);
    }

    void read(long rows) {
        read += rows;
    }

    public long read() {
        return read;
    }

    public long of(Outcome outcome) {
        return counts[outcome.ordinal()];
    }

    /** Counts a row. True where the caller should {@link #describe} it too, which most rows never need. */
    public boolean count(Outcome outcome) {
        return ++counts[outcome.ordinal()] <= SAMPLED_ROWS || reported[outcome.ordinal()];
    }

    public void describe(Outcome outcome, long line, String key, List<Difference> differences) {
        if (of(outcome) <= SAMPLED_ROWS && outcome != Outcome.UNCHANGED) {
            String shown = StringUtils.abbreviate(key, LONGEST_SAMPLE);
            if (differences.isEmpty()) {
                sample.add(new SampledChange(outcome, shown, null, null, null));
            }
            for (Difference change : differences) {
                sample.add(
                        new SampledChange(outcome, shown, change.column(), cut(change.before()), cut(change.after())));
            }
        }
        if (reports != null && reported[outcome.ordinal()]) {
            if (differences.isEmpty()) {
                reports.add(outcome, line, key, null, null, outcome.label());
            }
            for (Difference change : differences) {
                String before = change.before() == null ? "empty" : MessageText.value(change.before());
                String reason = outcome == Outcome.FIXED ? "the column is Type 0, so it stays " : "was ";
                reports.add(outcome, line, key, change.column(), change.after(), reason + before);
            }
        }
    }

    /** {@code place} is the row's line, in words. */
    public void leaveOut(Rejection row, String place) {
        counts[row.outcome().ordinal()]++;
        if (reports != null && reported[row.outcome().ordinal()]) {
            reports.add(row.outcome(), row.line(), row.key(), row.column(), row.value(), row.reason());
        }
        if (row.outcome() == Outcome.REJECTED) {
            rejectedKeys.add(row.key());
            if (firstRejects.size() < NAMED_REJECTS) {
                firstRejects.add(row.describe(place));
            }
            if (!settings.maxRejects().percent()
                    && !settings.maxRejects().allows(of(Outcome.REJECTED) - REJECTS_PAST_LIMIT, read)) {
                throw tooManyRejects("at least ");
            }
        }
    }

    /** Once all rows are counted: fails a file with too many bad rows, and any load whose counts do not add up. */
    public void balance() {
        if (!settings.maxRejects().allows(of(Outcome.REJECTED), read - of(Outcome.FILTERED))) {
            throw tooManyRejects("");
        }
        long counted = Arrays.stream(Outcome.values())
                .filter(Outcome::countsAsRead)
                .mapToLong(this::of)
                .sum();
        if (counted != read) {
            throw new IllegalStateException(read + " rows were read, but " + counted + " were accounted for");
        }
    }

    List<String> notes() {
        firstRejects.stream().findFirst().ifPresent(reject -> note("the first bad row is at %s", reject));

        return List.copyOf(notes);
    }

    List<String> firstRejects() {
        return List.copyOf(firstRejects);
    }

    RejectedKeys rejectedKeys() {
        return rejectedKeys;
    }

    Counts counts() {
        Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        Arrays.stream(Outcome.values()).forEach(outcome -> outcomes.put(outcome, of(outcome)));
        return new Counts(read, outcomes);
    }

    List<SampledChange> sample() {
        return sample.stream()
                .sorted(Comparator.comparing(SampledChange::outcome))
                .toList();
    }

    private Refusal tooManyRejects(String atLeast) {
        String rejected = atLeast + MessageText.count(of(Outcome.REJECTED), "bad row");
        return new Refusal(
                "%s (%s, and max_rejects allows %s)", String.join("; ", firstRejects), rejected, settings.maxRejects());
    }

    private static @Nullable String cut(@Nullable String text) {
        return text == null ? null : StringUtils.abbreviate(text, LONGEST_SAMPLE);
    }
}
