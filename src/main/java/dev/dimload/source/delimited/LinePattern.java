package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.value.CellText;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of {@code source.skip} or {@code source.trailer}. It is matched against a row's cells, so that quotes and
 * padding make no difference. Unlike a pattern for file names, it minds case, takes brackets as text and captures a
 * count.
 */
final class LinePattern {
    private static final Pattern PART = Pattern.compile("(?s)" + Pattern.quote(TextFormat.COUNT) + "|.");

    private final String delimiter;
    private final String firstCellStart;
    private final Pattern regex;

    LinePattern(String written, CsvDialect dialect) {
        delimiter = dialect.delimiter();
        Character quote = dialect.quoting().quote();
        String unquoted = quote == null ? written : written.replace(quote.toString(), "");
        String[] cells = unquoted.split(Pattern.quote(delimiter), -1);
        firstCellStart = CellText.trim(cells[0].split("[*?{]", -1)[0]);
        String line = RawCells.line(cells, delimiter);
        regex = Pattern.compile(
                PART.matcher(line).replaceAll(part -> Matcher.quoteReplacement(regexOf(part.group()))), Pattern.DOTALL);
    }

    static List<LinePattern> all(List<String> written, CsvDialect dialect) {
        return written.stream()
                .map(pattern -> new LinePattern(pattern, dialect))
                .toList();
    }

    private static String regexOf(String part) {
        return switch (part) {
            case TextFormat.COUNT -> " *(?<!\\d)(\\d{1,30})(?!\\d)";
            case "*" -> ".*?";
            case "?" -> ".";
            default -> Pattern.quote(part);
        };
    }

    boolean matches(@Nullable String[] cells) {
        return match(cells) != null;
    }

    /** What stands in the place of <code>{count}</code>, if the pattern has one and the row matches. */
    Optional<BigInteger> count(@Nullable String[] cells) {
        return Optional.ofNullable(match(cells))
                .filter(match -> match.groupCount() > 0)
                .map(match -> new BigInteger(match.group(1)));
    }

    private @Nullable Matcher match(@Nullable String[] cells) {
        if (cells.length == 0 || !RawCells.text(cells[0]).startsWith(firstCellStart)) {
            return null;
        }
        String line = RawCells.line(cells, delimiter);
        Matcher match = regex.matcher(line);
        // "H|*" also matches a row with nothing after its bar.
        boolean padded = CellText.filledWidth(Arrays.asList(cells)) < cells.length && cells[cells.length - 1] != null;
        return match.matches() || (padded && match.reset(line + delimiter).matches()) ? match : null;
    }
}
