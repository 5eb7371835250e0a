package dev.dimload.source;

import dev.dimload.feed.Intake;
import java.nio.file.Path;
import java.util.List;

/**
 * A file to read.
 *
 * @param size how many of its bytes count; what a sender adds later is not read
 * @param wanted empty where the names are not known, and the header is found by its shape
 */
public record TextFile(Path path, String name, long size, Intake intake, List<Wanted> wanted) {}
