/** Headers and numbered rows of text, from a file, a query or a transform. */
@NullMarked
package dev.dimload.source;

import org.jspecify.annotations.NullMarked;
