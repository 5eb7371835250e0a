package dev.dimload.history;

import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The columns that tell one member, or one fact, from another. */
public record Key(List<Field> fields, boolean ignoresCase) {

    /** The key of a row, in a form that is equal for equal keys. */
    public Values of(Values row) {
        @Nullable String[] parts = new String[fields.size()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = part(i, row);
        }
        return new Values(parts);
    }

    /** The ledger stores these hashes, so the function must never change. */
    public long hash(Values row, long seed) {
        long hash = seed;
        for (int i = 0; i < fields.size(); i++) {
            String part = part(i, row);
            hash = Hashing.komihash5_0(hash).hashCharsToLong(part == null ? "" : part);
        }
        return hash;
    }

    /** The key as the row spells it, for messages and reports. */
    public String show(Values row) {
        return fields.stream()
                .map(field -> Objects.toString(row.get(field.slot()), ""))
                .collect(joining(", "));
    }

    private @Nullable String part(int index, Values row) {
        Field field = fields.get(index);
        String normal = field.type().normal(row.get(field.slot()));
        return normal != null && ignoresCase ? lower(normal) : normal;
    }

    // Letter by letter, as PostgreSQL's lower() works; String.toLowerCase looks at a letter's neighbours.
    private static String lower(String text) {
        StringBuilder lower = new StringBuilder(text.length());
        text.codePoints().forEach(letter -> lower.appendCodePoint(Character.toLowerCase(letter)));
        return lower.toString();
    }
}
