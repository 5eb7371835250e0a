/** Headers and numbered rows of text. Each file format is a folder here, with a {@link RowFormat}. */
@NullMarked
package dev.dimload.source;

import org.jspecify.annotations.NullMarked;
