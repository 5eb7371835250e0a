package dev.dimload.feed.draft;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes any text so that a feed file gives it back unchanged. */
final class YamlQuoting {
    /** Editors that check the file would take the excluded words for booleans and nulls. */
    private static final Pattern SAFE =
            Pattern.compile("(?i)(?!(true|false|null|yes|no|on|off|y|n)$)[a-z_][a-z0-9_.-]*");

    private YamlQuoting() {}

    static String key(String text) {
        if (SAFE.matcher(text).matches()) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            if (c == '"' || c == '\\') {
                quoted.append('\\').appendCodePoint(c);
            } else if (isPrintable(c)) {
                quoted.appendCodePoint(c);
            } else {
                quoted.append("\\u%04x".formatted(c));
            }
        });
        return quoted.append('"').toString();
    }

    /** Values, unlike keys, are searched for references to the environment. */
    static String value(String text) {
        return key(text.replace("{{env:", "\\{{env:"));
    }

    static String list(List<String> texts) {
        return texts.stream().map(YamlQuoting::value).collect(Collectors.joining(", ", "[", "]"));
    }

    static String comment(String text) {
        StringBuilder comment = new StringBuilder("# ");
        text.codePoints().forEach(c -> comment.appendCodePoint(isPrintable(c) ? c : ' '));
        return comment.toString().strip();
    }

    private static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.SURROGATE, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                false;
            default -> c != 0xFEFF && (c < 0xFFFD || c > 0xFFFF);
        };
    }
}
