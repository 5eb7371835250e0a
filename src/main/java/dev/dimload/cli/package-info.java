/** The commands, and the wiring that starts them. */
@NullMarked
package dev.dimload.cli;

import org.jspecify.annotations.NullMarked;
