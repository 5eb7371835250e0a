package dev.dimload.feed;

import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** File name patterns with {@code *}, {@code ?}, {@code [0-9]} and <code>{a,b}</code>, matched in any case. */
public record Globs(List<String> patterns) {
    public boolean matches(String fileName) {
        return patterns.stream()
                .anyMatch(glob -> (glob.contains("[") || glob.contains("{"))
                        ? compile(glob).matcher(fileName).matches()
                        : FilenameUtils.wildcardMatch(fileName, glob, IOCase.INSENSITIVE));
    }

    public static boolean isValid(String glob) {
        try {
            compile(glob);
            return !glob.contains("/");
        } catch (PatternSyntaxException e) {
            return false;
        }
    }

    /** The JDK's own glob matcher wants a Path, which not every name can be made into in every locale. */
    private static Pattern compile(String glob) {
        StringBuilder regex = new StringBuilder();
        boolean inBrackets = false;
        int braces = 0;
        for (int c : glob.codePoints().toArray()) {
            String literal = "\\x{" + Integer.toHexString(c) + "}";
            if (inBrackets) {
                boolean negates = (c == '!' || c == '^') && regex.charAt(regex.length() - 1) == '[';
                regex.append(negates ? "^" : c == '-' || c == ']' ? Character.toString(c) : literal);
                inBrackets = c != ']';
            } else {
                regex.append(
                        switch (c) {
                            case '*' -> ".*";
                            case '?' -> ".";
                            case '[' -> "[";
                            case '{' -> "(?:";
                            case ',' -> braces > 0 ? "|" : literal;
                            case '}' -> ")";
                            default -> literal;
                        });
                inBrackets = c == '[';
                braces += c == '{' ? 1 : c == '}' ? -1 : 0;
            }
        }
        return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }
}
