package dev.dimload.feed.file;

import java.util.List;
import java.util.Map;

/** A YAML value with its aliases and merges resolved, and its scalars as they were written. */
sealed interface Yaml {
    int line();

    /** A {@code plain} scalar was written without quotes. */
    record Scalar(String text, boolean plain, int line) implements Yaml {
        boolean isOmitted() {
            return plain && text.isEmpty();
        }

        boolean spellsNull() {
            return plain && (text.equals("~") || text.equalsIgnoreCase("null"));
        }
    }

    record Sequence(List<Yaml> items, int line) implements Yaml {}

    /** An {@code inline} mapping was written in braces, where a comma ends a value. */
    record Mapping(Map<String, KeyedValue> entries, boolean inline, int line) implements Yaml {}

    /** {@code line} is that of the key. */
    record KeyedValue(Yaml value, int line) {}

    /** A file that cannot be taken apart into settings, so that its other problems stay unknown. */
    final class InvalidYaml extends Exception {
        private static final long serialVersionUID = 1L;

        private final int line;

        InvalidYaml(int line, String message) {
            super(message);
            this.line = line;
        }

        void addTo(FileProblems problems) {
            problems.add(line, String.valueOf(getMessage()));
        }
    }
}
