package dev.dimload.source.delimited;

import dev.dimload.feed.Quoting;
import dev.dimload.feed.TextFormat;
import dev.dimload.source.delimited.Head.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The dialects that the start of a sample suggests. Only a reading of the whole sample can choose among them. */
final class DialectGuess {
    private static final String CELL_START = "(?<![^,;|\\t\\r\\n])";
    private static final String CELL_END = "(?![^,;|\\t\\r\\n])";
    private static final Pattern RARE_DELIMITER = Pattern.compile("[~^#@!*$:\u0001\u001F\u00A6\u00A7\u00AC]+");
    private static final Pattern ESCAPED = Pattern.compile("(?s)\\\\.");
    private static final Pattern ESCAPED_NULL = Pattern.compile(CELL_START + "\\\\N" + CELL_END);
    private static final Pattern OPENING_QUOTE = Pattern.compile(CELL_START + "\"");
    private static final Pattern DOUBLED_QUOTE = Pattern.compile("[^,;|\\t\\r\\n\\\\]\"\"|\"\"[^,;|\\t\\r\\n]");
    private static final String ESCAPABLE = "\\\"',;|\t\r\nNtnrbf0";

    private DialectGuess() {}

    /** The likeliest first. */
    static List<TextFormat> candidates(Head head) {
        if (head.lines().isEmpty()) {
            return List.of(head.format());
        }
        // Between two delimiters such as ~|~, a cell looks as if it were in quotes.
        String plainDelimiter = delimiter(head);
        Quoting quoting = LeftoverSigns.QUOTES
                .chars()
                .mapToObj(sign -> (char) sign)
                .filter(sign -> plainDelimiter.length() == 1 || plainDelimiter.indexOf(sign) < 0)
                .filter(sign -> quotesMostLines(head, sign) && !quotesMostLines(head, '"'))
                .findFirst()
                .map(Quoting::by)
                .orElse(Quoting.USUAL);
        String delimiter = delimiter(head.readAs(head.format().withQuoting(quoting)));
        List<TextFormat> formats = new ArrayList<>();
        for (Quoting candidate : withEscapes(head.text(), quotings(head, quoting, delimiter))) {
            if (candidate.allows(delimiter)) {
                formats.add(head.format().withDelimiter(delimiter).withQuoting(candidate));
            }
        }
        return formats;
    }

    private static boolean quotesMostLines(Head head, char quote) {
        Pattern cell = Pattern.compile(CELL_START + " *+\\%1$c[^\\%1$c]*+\\%1$c *+".formatted(quote) + CELL_END);
        long quoted = head.lines().stream()
                .filter(line -> cell.matcher(head.text(line)).find())
                .count();
        return quoted * 2 >= head.lines().size();
    }

    private static String delimiter(Head head) {
        Row first = TableShape.header(head, HeaderFinder.delimiters(head));
        List<Row> rows = head.from(first);
        if (first.cells().size() == 1) {
            return rareDelimiter(head, rows).orElse(first.delimiter());
        }
        boolean doubledBars = first.delimiter().equals("|")
                && rows.stream()
                        .filter(row -> row.cells().size() == first.cells().size())
                        .allMatch(row -> LeftoverSigns.alternatesWith("", row.cells()));
        return doubledBars ? "||" : LeftoverSigns.delimiter(rows).orElse(first.delimiter());
    }

    /** Signs of the first line that most lines have as often. */
    private static Optional<String> rareDelimiter(Head head, List<Row> rows) {
        List<String> lines = rows.stream().map(row -> head.text(row.line())).toList();
        return RARE_DELIMITER
                .matcher(lines.get(0))
                .results()
                .map(MatchResult::group)
                .distinct()
                .filter(signs -> lines.size() > 1 && head.format().quoting().allows(signs))
                .filter(signs -> {
                    int times = StringUtils.countMatches(lines.get(0), signs);
                    return lines.stream()
                                            .filter(line -> StringUtils.countMatches(line, signs) == times)
                                            .count()
                                    * 3
                            >= lines.size() * 2L;
                })
                .max(Comparator.comparingInt(signs -> StringUtils.countMatches(lines.get(0), signs)));
    }

    /** A writer that leaves a quote bare inside a cell does not quote at all, and neither does COPY. */
    private static List<Quoting> quotings(Head head, Quoting found, String delimiter) {
        if (found.stated()
                || quotesMostLines(head, '"')
                || DOUBLED_QUOTE.matcher(head.text()).find()) {
            return List.of(found);
        }
        boolean bareQuote = Pattern.compile("(?m)(?:^|\\t)[^\"\\t\\r\\n]++\"")
                .matcher(head.text())
                .find();
        boolean unquoted = delimiter.equals("\t")
                && (ESCAPED_NULL.matcher(head.text()).find()
                        || (bareQuote && OPENING_QUOTE.matcher(head.text()).find()));
        return unquoted ? List.of(Quoting.NONE, found) : List.of(found, Quoting.NONE);
    }

    /** One backslash that escapes nothing, as in a Windows path, shows that none of them does. */
    private static List<Quoting> withEscapes(String text, List<Quoting> plain) {
        List<Character> escaped = ESCAPED.matcher(text)
                .results()
                .map(found -> found.group().charAt(1))
                .distinct()
                .toList();
        if (escaped.isEmpty() || escaped.stream().anyMatch(c -> ESCAPABLE.indexOf(c) < 0)) {
            return plain;
        }
        boolean likely = ESCAPED_NULL.matcher(text).find()
                || (escaped.contains('\\') && !DOUBLED_QUOTE.matcher(text).find());
        return plain.stream()
                .flatMap(quoting -> likely
                        ? Stream.of(quoting.withEscape('\\'), quoting)
                        : Stream.of(quoting, quoting.withEscape('\\')))
                .toList();
    }
}
