/** What the commands print. */
@NullMarked
package dev.dimload.cli.print;

import org.jspecify.annotations.NullMarked;
