package dev.dimload.source;

import java.util.List;

/** A header that the feed reads. Of its {@code aliases}, the first that the source has wins. */
public record ExpectedHeader(List<String> aliases, boolean optional) {}
