package dev.dimload.feed;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slowly changing dimension.
 *
 * @param key names from {@code columns}, spelled as they are there
 * @param snapshot the files that list every member: no pattern for {@code false}, {@code *} for {@code true}
 */
public record DimensionFeed(
        String name,
        TableName table,
        List<String> key,
        List<Column> columns,
        RowSettings settings,
        Effective effective,
        Globs snapshot,
        RowLimit maxDeletes,
        @Nullable DeleteMarker delete,
        boolean failOnFixedChange,
        boolean keyIgnoresCase,
        SystemColumns system)
        implements RowFeed {

    public record DeleteMarker(String header, List<String> values) {}
}
