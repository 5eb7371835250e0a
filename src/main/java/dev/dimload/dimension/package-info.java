/** Dimension tables: the lookup, the branches and their batches, snapshots, undo, and keeping facts on the right version. */
@NullMarked
package dev.dimload.dimension;

import org.jspecify.annotations.NullMarked;
