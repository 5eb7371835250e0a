package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.source.SourceRow;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Finds the header record and the trailer record of a sample, and writes patterns that fit those of later files. */
final class ControlRecords {
    private static final Pattern HEADER_RECORD =
            Pattern.compile("\"?(H|HD|HDR|HEAD|HEADER|0[01]?)\"?(~\\|~|[,;|\\t])\\D*+(\\d[-\\d/]*+)?.*");
    private static final Pattern FIGURE = Pattern.compile("\\d++(?:[-.:/T]\\d++)*+");
    private static final int DATE_LENGTH = 6;

    private ControlRecords() {}

    /** For {@code source.skip}. */
    static List<String> headerPatterns(Head head) {
        List<String> lines = head.lines().stream()
                .limit(3)
                .map(line -> head.text(line).replace("\"", ""))
                .toList();
        Matcher first = HEADER_RECORD.matcher(lines.size() < 3 ? "" : lines.get(0));
        if (!first.matches()) {
            return List.of();
        }
        String delimiter = first.group(2);
        String type = first.group(1) + delimiter;
        String nextType = StringUtils.substringBefore(lines.get(1), delimiter) + delimiter;
        boolean otherWidth =
                StringUtils.countMatches(lines.get(0), delimiter) != StringUtils.countMatches(lines.get(1), delimiter);
        boolean aboveNames = !FIGURE.matcher(lines.get(1)).find();
        boolean dated = first.group(3) != null && first.group(3).length() >= DATE_LENGTH;
        boolean typedRows = lines.get(2).startsWith(nextType);
        if (nextType.equals(type)
                || !(dated ? otherWidth || aboveNames || typedRows : otherWidth && type.startsWith("H"))) {
            return List.of();
        }
        if (typedRows || !dated) {
            return List.of(type + "*");
        }
        // Where rows do not start with their type, a member may be called H, so the pattern asks for more.
        return List.of(lines.get(0).substring(0, first.end(3)).replaceAll("(?<!^)(?<!^0)\\d", "?") + "*");
    }

    /** For {@code source.trailer}. {@code rows} counts the data rows above {@code last}. */
    static Optional<String> trailerPattern(SourceRow last, long rows, String delimiter, boolean isFooter) {
        String label = Cells.filled(last.cells()).get(0);
        boolean labelled = RowProfile.isLabelled(last, rows) && Cells.lonePosition(last.cells()) < 0;
        boolean typed = last.problem() != null && RowProfile.isRecordType(label);
        if (label.matches("(?i)(?:grand )?totals?:?") || !(isFooter || labelled || typed)) {
            return Optional.empty();
        }
        String line = Cells.line(last.cells(), delimiter);
        int kept = RowProfile.isRecordType(label) && line.startsWith(label) ? label.length() : 0;
        String pattern = FIGURE.matcher(line.substring(kept))
                .replaceAll(figure -> figure.group().matches("0*" + rows) ? TextFormat.COUNT : "*");
        int count = pattern.indexOf(TextFormat.COUNT);
        if (count < 0) {
            return typed || (labelled && !isFooter) ? Optional.of(line.substring(0, kept) + pattern) : Optional.empty();
        }
        int after = count + TextFormat.COUNT.length();
        return Optional.of(line.substring(0, kept)
                + pattern.substring(0, after)
                + pattern.substring(after).replace(TextFormat.COUNT, "*"));
    }
}
