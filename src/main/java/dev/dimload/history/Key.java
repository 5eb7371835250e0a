package dev.dimload.history;

import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The columns that tell one member, or one fact, from another, and for each whether its case is disregarded. */
public record Key(List<Field> fields, List<Boolean> ignoresCase) {

    /** The key of a row, in a form that is equal for equal keys. */
    public Values of(Values row) {
        @Nullable String[] parts = new String[fields.size()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = part(i, row);
        }
        return new Values(parts);
    }

    /** Whether equal keys can be spelled in several ways. */
    public boolean hasSpellings() {
        return ignoresCase.contains(true);
    }

    /** The key's parts as the row spells them. */
    public Values partsOf(Values row) {
        return new Values(fields.stream().map(field -> row.get(field.slot())).toArray(String[]::new));
    }

    public long hash(Values row, long seed) {
        return hasher(seed).applyAsLong(row);
    }

    /** For many rows, since seeding costs as much as hashing. The ledger stores these hashes, so they must never change. */
    public ToLongFunction<Values> hasher(long seed) {
        Hasher64 first = Hashing.komihash5_0(seed);
        return row -> {
            long hash = seed;
            for (int i = 0; i < fields.size(); i++) {
                String part = part(i, row);
                hash = (i == 0 ? first : Hashing.komihash5_0(hash)).hashCharsToLong(part == null ? "" : part);
            }
            return hash;
        };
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
        return normal != null && ignoresCase.get(index) ? lower(normal) : normal;
    }

    /** Letter by letter, as PostgreSQL's {@code lower} works; {@code String.toLowerCase} looks at a letter's neighbours. */
    public static String lower(String text) {
        StringBuilder lower = new StringBuilder(text.length());
        text.codePoints().forEach(letter -> lower.appendCodePoint(Character.toLowerCase(letter)));
        return lower.toString();
    }
}
