/** Replay and undo, which make a table what its remaining loads give. */
@NullMarked
package dev.dimload.action.replay;

import org.jspecify.annotations.NullMarked;
