package dev.dimload.feed;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a text file is laid out.
 *
 * @param header the names for a file that has none; empty where the file has its own
 */
public record TextFormat(
        @Nullable Character delimiter,
        List<String> header,
        int footer,
        @Nullable Charset encoding) {}
