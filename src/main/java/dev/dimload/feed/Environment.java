package dev.dimload.feed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>{{env:NAME}}</code> and <code>{{env:NAME:default}}</code>. What is filled in is not searched again. */
public record Environment(Map<String, String> variables) {
    private static final String OPENING = "{{env:";
    private static final String INCOMPLETE = "a reference to the environment is incomplete. Write it as {{env:NAME}}.";
    private static final String UNSET =
            "the environment variable %1$s is not set. Set it, or give a default: {{env:%1$s:VALUE}}.";

    /** A feed file can escape a reference with a backslash, and may not leave one incomplete. */
    private static final Pattern IN_FEED_FILE =
            Pattern.compile("\\\\\\{\\{env:|\\{\\{env:(?:([\\w.-]+)(?::(.*?))?}})?");

    /** In a property, a backslash and an incomplete reference are ordinary text. */
    private static final Pattern IN_PROPERTY = Pattern.compile("(?s)\\{\\{env:([^:]*?)(?::(.*?))?}}");

    /** Returns nothing if it had to complain. */
    public Optional<String> fillSetting(String written, Consumer<String> complain) {
        List<String> problems = new ArrayList<>();
        String filled = fill(IN_FEED_FILE, written, reference -> {
            if (!reference.group().startsWith("\\") && !problems.contains(INCOMPLETE)) {
                problems.add(reference.group(1) == null ? INCOMPLETE : UNSET.formatted(reference.group(1)));
            }
            return OPENING;
        });
        problems.forEach(complain);
        return problems.isEmpty() ? Optional.of(filled) : Optional.empty();
    }

    /** {@code unset} makes the exception for the name of a variable that has no value. */
    String fillProperty(String written, Function<String, RuntimeException> unset) {
        return fill(IN_PROPERTY, written, reference -> {
            throw unset.apply(reference.group(1));
        });
    }

    /** In either syntax, group 1 is the variable's name and group 2 its default. */
    private String fill(Pattern syntax, String written, Function<MatchResult, String> unresolved) {
        return syntax.matcher(written).replaceAll(reference -> {
            String name = reference.group(1);
            String value = name == null ? null : variables.getOrDefault(name, reference.group(2));
            return Matcher.quoteReplacement(value == null ? unresolved.apply(reference) : value);
        });
    }

    /** The first variable that a value of a feed file refers to. */
    public static Optional<String> variableIn(String written) {
        return IN_FEED_FILE
                .matcher(written)
                .results()
                .map(reference -> reference.group(1))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Writes a text so that {@link #fillSetting} gives it back unchanged. */
    public static String escape(String text) {
        return text.replace(OPENING, "\\" + OPENING);
    }

    @Override
    public String toString() {
        return "the environment"; // The variables may hold passwords.
    }
}
