package dev.dimload.feed;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code source} section.
 *
 * @param schedule a Quartz cron expression; null polls a folder every second, and leaves a query to {@code load}
 * @param sheet the sheet of a workbook; null for the one that has the header
 * @param fixed the fields of a fixed-width file; empty for any other
 * @param decimal a point or a comma
 * @param unchanged the texts that mean "as before"
 * @param firstYear the first of the hundred years in which a two-digit year falls
 * @param transformMayBeSecret whether it has a part from the environment, or seems to hold a password
 */
public record Source(
        @Nullable String schedule,
        Globs include,
        Duration settle,
        boolean doneFile,
        TextFormat text,
        @Nullable String sheet,
        List<FixedField> fixed,
        @Nullable String dateFormat,
        @Nullable Character decimal,
        List<String> nulls,
        List<String> unchanged,
        int firstYear,
        boolean refusesLeadingZeros,
        @Nullable Query query,
        @Nullable String transform,
        boolean transformMayBeSecret) {

    /** A regular expression for the start of a PostgreSQL URL. Group 1 matches in its JDBC form. */
    public static final String POSTGRES_SCHEME = "(jdbc:)?postgres(?:ql)?://";

    /** The names of the columns, where the feed file gives them and not a header. */
    public List<String> listedNames() {
        return fixed.isEmpty()
                ? text.header()
                : fixed.stream().map(FixedField::name).toList();
    }

    /** Characters are counted from 1, and both ends belong to the field. */
    public record FixedField(String name, int first, int last) {
        private static final Pattern POSITIONS = Pattern.compile("([1-9]\\d{0,6})(?: *- *([1-9]\\d{0,6}))?");

        /** From positions as the feed file writes them, such as {@code 2-7} or {@code 8}. */
        public static Optional<FixedField> of(String name, String positions) {
            Matcher range = POSITIONS.matcher(positions);
            if (name.isBlank() || !range.matches()) {
                return Optional.empty();
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            return last < first ? Optional.empty() : Optional.of(new FixedField(name, first, last));
        }
    }

    /** A null {@code url} means the warehouse. */
    public record Query(String sql, @Nullable String url) {
        @Override
        public String toString() {
            return sql; // The URL may hold a password.
        }
    }
}
