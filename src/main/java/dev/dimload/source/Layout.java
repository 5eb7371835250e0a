package dev.dimload.source;

/**
 * Where a file's table starts, and how it is divided.
 *
 * @param start the header's line, or the first row's where the names come from the feed
 */
record Layout(Head.Line start, char delimiter, Header header, boolean startsWithHeader) {}
