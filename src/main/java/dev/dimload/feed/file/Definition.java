package dev.dimload.feed.file;

import dev.dimload.feed.Feed;
import java.util.Map;

/**
 * A feed as its own file gives it, before it is set beside the others.
 *
 * @param table where the file names its table
 * @param lookups where each lookup names its target, by column
 */
record Definition(Feed feed, Place table, Map<String, Place> lookups) {}
