package dev.dimload.feed.file;

import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>{{env:NAME}}</code> and <code>{{env:NAME:default}}</code>. A backslash before it keeps it text. */
record Environment(Map<String, String> variables) {
    private static final String OPENING = "{{env:";
    private static final Pattern REFERENCE =
            Pattern.compile("\\\\\\{\\{env:|\\{\\{env:(?:(?<name>[\\w.-]+)(?::(?<fallback>.*?))?}})?");

    /** Empty after a complaint. What is filled in is not searched again. */
    Optional<String> fill(String written, Consumer<String> complain) {
        StringBuilder filled = new StringBuilder();
        boolean complete = true;
        Matcher reference = REFERENCE.matcher(written);
        while (reference.find()) {
            String name = reference.group("name");
            String value = name == null ? OPENING : variables.getOrDefault(name, reference.group("fallback"));
            if (reference.group().equals(OPENING)) {
                complain.accept("a reference to the environment is incomplete. Write it as {{env:NAME}}.");
                return Optional.empty();
            } else if (value == null) {
                complain.accept("the environment variable %s is not set. Set it, or give a default: {{env:%s:VALUE}}."
                        .formatted(name, name));
                complete = false;
            } else {
                reference.appendReplacement(filled, Matcher.quoteReplacement(value));
            }
        }
        return complete ? Optional.of(reference.appendTail(filled).toString()) : Optional.empty();
    }

    /** The first variable that a text refers to. */
    static Optional<String> variableIn(String written) {
        Matcher reference = REFERENCE.matcher(written);
        while (reference.find()) {
            if (reference.group("name") != null) {
                return Optional.of(reference.group("name"));
            }
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return "the environment";
    }
}
