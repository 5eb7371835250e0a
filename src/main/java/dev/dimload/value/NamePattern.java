package dev.dimload.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The layout of the date in a file's name, such as {@code dd-MM-yyyy}, as {@code effective.pattern} gives it. */
public record NamePattern(String written) {
    private static final Pattern PIECE = Pattern.compile("([a-zA-Z])\\1*|'([^']+)'|(?s:.)");
    private static final Map<String, String> LETTERS = Map.ofEntries(
            Map.entry("yyyy", "(?<year>" + FileDates.YEAR + ")"),
            Map.entry("yy", "(?<year>\\d\\d)"),
            Map.entry("MMMM", "(?<month>" + FileDates.MONTH_NAME + ")"),
            Map.entry("MMM", "(?<month>" + FileDates.MONTH_NAME + ")"),
            Map.entry("MM", "(?<month>\\d\\d)"),
            Map.entry("M", "(?<month>\\d\\d?)"),
            Map.entry("dd", "(?<day>\\d\\d)"),
            Map.entry("d", "(?<day>\\d\\d?)"),
            Map.entry("HH", "(?<hour>\\d\\d)"),
            Map.entry("mm", "(?<minute>\\d\\d)"),
            Map.entry("ss", "(?<second>\\d\\d)"));

    public static NamePattern parse(String written) throws BadValue {
        List<String> fields = new ArrayList<>();
        for (MatchResult piece : PIECE.matcher(written).results().toList()) {
            String letter = piece.group(1);
            if (letter != null && !LETTERS.containsKey(piece.group())) {
                throw new BadValue(
                        "has " + piece.group() + ", which is not known. Use yyyy or yy, MM, M or MMM, dd or d,"
                                + " and HH, mm and ss, and put other letters in single quotes");
            }
            if (letter != null) {
                fields.add(letter);
            }
        }
        // Each field needs all the coarser ones, which also catches mm written for the month.
        List<String> needed = List.of("y", "M", "d", "H", "m", "s");
        if (fields.size() < 2
                || fields.size() > needed.size()
                || !fields.containsAll(needed.subList(0, fields.size()))) {
            throw new BadValue(
                    "needs a year and a month, and then no gap from the day down to the second, as in dd-MM-yyyy");
        }
        return new NamePattern(written);
    }

    /** The first day of the month stands in for a day that the pattern lacks. */
    List<FileDates.Dated> findIn(String name, ZoneId zone) {
        List<FileDates.Dated> whole = find(name, "(?!\\d)", zone);
        return whole.isEmpty() ? find(name, "", zone) : whole;
    }

    private List<FileDates.Dated> find(String name, String boundary, ZoneId zone) {
        String regex = PIECE.matcher(written)
                .replaceAll(piece -> Matcher.quoteReplacement(LETTERS.getOrDefault(
                        piece.group(), Pattern.quote(piece.group(2) == null ? piece.group() : piece.group(2)))));
        String start = regex.startsWith("(?<") ? "(?<!\\d)" : "";
        Matcher match = Pattern.compile("(?i)" + start + regex + boundary).matcher(name);
        ToIntBiFunction<String, Integer> field = (group, otherwise) ->
                regex.contains("<" + group + ">") ? Integer.parseInt(match.group(group)) : otherwise;
        Map<Instant, FileDates.Dated> found = new LinkedHashMap<>();
        for (int from = 0; from < name.length() && match.find(from); from = match.start() + 1) {
            try {
                LocalDateTime time = LocalDateTime.of(
                        FileDates.year(match.group("year")),
                        DateSpelling.monthNumber(match.group("month")),
                        field.applyAsInt("day", 1),
                        field.applyAsInt("hour", 0),
                        field.applyAsInt("minute", 0),
                        field.applyAsInt("second", 0));
                Instant instant = new WrittenTime(time, null).zoned(zone).toInstant();
                found.putIfAbsent(instant, new FileDates.Dated(instant, regex.contains("<hour>"), match.start()));
            } catch (DateTimeException noDate) {
                // Other digits may fit the pattern by chance.
            }
        }
        return List.copyOf(found.values());
    }
}
