/** Fact tables: surrogate-key lookups, inferred members, the calendar, and undo. */
@NullMarked
package dev.dimload.fact;

import org.jspecify.annotations.NullMarked;
