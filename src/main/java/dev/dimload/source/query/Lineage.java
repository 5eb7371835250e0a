package dev.dimload.source.query;

import java.util.List;
import java.util.stream.Stream;

/**
 * The positions of a file's columns that one column of a transform's result is made of. A column that only decides which
 * rows come out, or in what order, is none of them.
 *
 * @param values those that it is computed from or looked up by, in the order in which the select has them
 * @param conditions those by which a {@code case} chooses it
 */
public record Lineage(List<Integer> values, List<Integer> conditions, Making making) {
    /** Of a column that the result lacks. */
    public static final Lineage NONE = new Lineage(List.of(), List.of(), Making.ABSENT);

    /** What is done to the values, from the least to the most. */
    public enum Making {
        ABSENT,
        PASSED_ON,
        /** Only cast, trimmed, padded, put in another case, or taken from the first cell that is not empty. */
        RESPELLED,
        COMPUTED,
        /** Some of it comes from another table. */
        LOOKED_UP
    }

    public Stream<Integer> sources() {
        return Stream.concat(values.stream(), conditions.stream());
    }

    /** The sources that give the column's value away, or a part of it. A condition does where it chooses among constants. */
    public List<Integer> tellingSources() {
        return values.isEmpty() ? conditions : values;
    }
}
