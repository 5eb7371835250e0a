package dev.dimload.feed;

import java.util.List;

/** A fact column that holds the surrogate key for the business key under the headers {@code from}. */
public record Lookup(String column, List<String> from, Target target, Missing missing) {

    public sealed interface Target {}

    /** A dimension or calendar feed, by name. */
    public record OfFeed(String feed) implements Target {}

    /** A table that no feed loads. */
    public record OfTable(TableName table, List<String> key, String surrogate) implements Target {}

    public enum Missing {
        INFER,
        UNKNOWN,
        REJECT
    }
}
