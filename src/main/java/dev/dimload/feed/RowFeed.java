package dev.dimload.feed;

import java.time.ZoneId;
import java.util.Collection;
import java.util.List;

/** A feed whose rows come from files or a query. */
public sealed interface RowFeed extends Feed permits DimensionFeed, FactFeed {
    /** In the feed file's order, key columns included. */
    List<Column> columns();

    RowSettings settings();

    Effective effective();

    /** The same feed for a file that was loaded before it had these columns, and may lack them. */
    RowFeed withOptional(Collection<String> names);

    default Source source() {
        return settings().source();
    }

    default ZoneId zone() {
        return settings().zone();
    }
}
