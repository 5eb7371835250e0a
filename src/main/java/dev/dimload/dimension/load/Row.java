package dev.dimload.dimension.load;

import dev.dimload.history.Observation;
import org.jspecify.annotations.Nullable;

/**
 * A good row of the source. A member that a snapshot does not list has one too, with the line 0.
 *
 * @param digest null where the table is empty, or the row is a deletion
 */
record Row(long line, Observation observation, RowDigest.@Nullable Of digest) {}
