package dev.dimload.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a dimension table.
 *
 * @param id the surrogate key, or {@link #NO_ID}
 * @param address what finds the row again during this transaction; null for a row that is not stored yet
 */
public record Version(long id, @Nullable Values address, Values values, Period period, boolean inferred) {
    public static final long NO_ID = Long.MIN_VALUE;

    /** The order of a member's versions. Of those with one start, the empty intervals come first. */
    public static final Comparator<Version> IN_TIME = Comparator.<Version, Instant>comparing(
                    version -> version.period().start())
            .thenComparing(version -> !version.period().isEmpty())
            .thenComparing(version -> version.period().current())
            .thenComparingLong(Version::id);

    /** Ends with the version that a new observation is compared with, even if an empty interval lies after that. */
    static final Comparator<Version> NEWEST_LAST = Comparator.<Version, Boolean>comparing(
                    version -> version.period().current())
            .thenComparing(version -> !version.period().isEmpty())
            .thenComparing(IN_TIME);

    /** An empty interval is a version that a correction took away, and that no lookup picks. */
    public boolean isEmpty() {
        return period.isEmpty();
    }

    public Version with(Values other) {
        return new Version(id, address, other, period, inferred);
    }

    public Version with(Period other) {
        return new Version(id, address, values, other, inferred);
    }

    public Version withId(long other) {
        return new Version(other, address, values, period, inferred);
    }

    /** Of a member's rows, which must be more than a placeholder, the one that a new observation is compared with. */
    public static Version newest(List<Version> rows) {
        List<Version> real = real(rows);
        return real.get(real.size() - 1);
    }

    /** A member's rows without its placeholder, the newest last. */
    static List<Version> real(List<Version> rows) {
        List<Version> real = new ArrayList<>(rows);
        real.removeIf(Version::inferred);
        real.sort(NEWEST_LAST);
        return real;
    }
}
