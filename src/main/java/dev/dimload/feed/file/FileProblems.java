package dev.dimload.feed.file;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The problems of one feed file. */
final class FileProblems {
    private static final Pattern MAY_HOLD_A_PASSWORD = Pattern.compile("(?i)://|jdbc:|(password|pwd)\\s*[=:]|:\\S*@");
    private static final int LONGEST_QUOTE = 80;

    private record LineProblem(int line, String message) {}

    private final String fileName;
    private final Set<LineProblem> found = new LinkedHashSet<>();

    FileProblems(String fileName) {
        this.fileName = fileName;
    }

    String fileName() {
        return fileName;
    }

    /** Line 0 stands for the file as a whole. */
    void add(int line, String message) {
        found.add(new LineProblem(line, message));
    }

    List<String> lines() {
        return found.stream()
                .sorted(Comparator.comparingInt(LineProblem::line))
                .map(problem -> format(fileName, problem.line(), problem.message()))
                .toList();
    }

    static String format(String fileName, int line, String message) {
        return (fileName + (line > 0 ? ", line " + line : "") + ": " + message).replaceAll("[\\p{Cc}\\v]+", " ");
    }

    static boolean mayHoldPassword(String text) {
        return MAY_HOLD_A_PASSWORD.matcher(shortened(text)).find();
    }

    /** A text from the file, fit for a message. */
    static String quote(String text) {
        return mayHoldPassword(text) ? "the text given" : "'" + shortened(text) + "'";
    }

    static String shortened(String text) {
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }

    /** As in "a, b or c". */
    static String anyOf(List<String> words) {
        int last = words.size() - 1;
        return last < 1 ? String.join("", words) : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
    }
}
