package dev.dimload.feed;

import java.util.List;

/** A feed whose rows come from files or a query. */
public sealed interface RowFeed extends Feed permits DimensionFeed, FactFeed {
    /** In the feed file's order, key columns included. */
    List<Column> columns();

    Intake intake();

    Effective effective();
}
