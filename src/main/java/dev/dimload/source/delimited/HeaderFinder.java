package dev.dimload.source.delimited;

import static java.util.Comparator.comparingInt;

import dev.dimload.feed.TextFormat;
import dev.dimload.problem.Refusal;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Header;
import dev.dimload.source.Limits;
import dev.dimload.source.delimited.Head.Line;
import dev.dimload.source.delimited.Head.Row;
import dev.dimload.value.MessageText;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Finds the header and the delimiter together: they are the first line and the one mark that reveal the names. */
final class HeaderFinder {
    static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");

    private record Candidate(Row row, Header header, int found, boolean complete) {}

    /** Of two delimiters that reveal as much, the one that splits more is real, as with "id;" read by commas. */
    private static final Comparator<Candidate> BETTER = Comparator.comparing(Candidate::complete)
            .thenComparingInt(Candidate::found)
            .thenComparingInt(candidate -> candidate.row().cells().size());

    private final Head head;
    private final TextFormat format;
    private final List<ExpectedHeader> wanted;
    private final List<String> delimiters;

    private HeaderFinder(Head head, List<ExpectedHeader> wanted) {
        this.head = head;
        this.wanted = wanted;
        format = head.format();
        delimiters = delimiters(head);
    }

    /** Those that the file may have. */
    static List<String> delimiters(Head head) {
        TextFormat format = head.format();
        String stated = format.delimiter() == null ? head.declaredDelimiter() : format.delimiter();
        return stated == null || !format.quoting().allows(stated) ? USUAL_DELIMITERS : List.of(stated);
    }

    static Layout find(Head head, List<ExpectedHeader> wanted) {
        return new HeaderFinder(head, wanted).find();
    }

    private Layout find() {
        if (!format.header().isEmpty()) {
            return ListedHeader.layout(head, delimiters, new Header(format.header()).checked(wanted, "source.header"));
        }
        if (head.lines().isEmpty()) {
            throw new Refusal(
                    head.isWhole()
                            ? "the file is empty: it has not even a header"
                            : "no header ends within the file's first " + Limits.HEAD_CHARACTERS + " characters");
        }
        Row row = wanted.isEmpty() ? TableShape.header(head, delimiters) : byNames();
        Header header = new Header(row.cells());
        if (header.namedWidth() == 0) {
            throw new Refusal("line " + row.line().number() + " is no header: it has broken quoting, or no names");
        }
        LeftoverSigns.requireNone(head.from(row), format);
        header.checked(wanted, "the header on line " + row.line().number());
        TitleRows.requireNoData(head, row);
        return Layout.withHeader(head, row, header);
    }

    /** The first row that has all the names, else the one that comes closest. */
    private Row byNames() {
        Candidate closest = best(head.lines().get(0), delimiters);
        int end = Math.min(head.lines().size(), Limits.TITLE_ROWS + 1);
        for (int i = 1; i < end && !closest.complete(); i++) {
            Candidate candidate = best(head.lines().get(i), delimiters);
            if (candidate.complete() || candidate.found() > closest.found()) {
                closest = candidate;
            }
        }
        if (closest.found() == 0) {
            throw noHeader(closest);
        }
        return closest.row();
    }

    private Candidate best(Line line, List<String> marks) {
        return marks.stream()
                .filter(format.quoting()::allows)
                .map(delimiter -> candidate(head.row(line, delimiter)))
                .reduce((first, next) -> BETTER.compare(next, first) > 0 ? next : first)
                .orElseThrow();
    }

    private Candidate candidate(Row row) {
        Header header = new Header(row.cells());
        int found = header.countFound(wanted);
        return new Candidate(
                row, header, found, found > 0 && header.missing(wanted).isEmpty());
    }

    private Refusal noHeader(Candidate first) {
        Row row = first.row();
        String names = wanted.stream()
                .limit(5)
                .map(one -> MessageText.value(one.aliases().get(0)))
                .collect(Collectors.joining(", ", "", wanted.size() > 5 ? ", ..." : ""));
        String found = row.cells().isEmpty()
                ? "has broken quoting"
                : "is " + MessageText.value(String.join(row.delimiter(), row.cells()));
        return new Refusal("the header is missing: no line names the columns " + names + " (line "
                + row.line().number() + " " + found + "); " + likelyCause(row));
    }

    private String likelyCause(Row first) {
        Candidate otherwise = head.lines().stream()
                .map(line -> best(line, List.of(",", ";", "\t", "|", "~", "^", ":", " ", "\1")))
                .max(comparingInt(Candidate::found))
                .orElseThrow();
        String delimiter = otherwise.row().delimiter();
        if (otherwise.complete() && !delimiters.contains(delimiter)) {
            return "set source.delimiter to " + MessageText.value(delimiter);
        }
        if (otherwise.complete()) {
            return "it may have at most " + Limits.TITLE_ROWS + " title rows above it";
        }
        return first.cells().size() == 1 && wanted.size() > 1
                ? "if the file has an unusual separator, set source.delimiter"
                : "if the file has none, list its columns in source.header, or else name its headers in from";
    }
}
