/** The three ways in which work stops, each with a message that is shown to the user as it stands. */
@NullMarked
package dev.dimload.problem;

import org.jspecify.annotations.NullMarked;
