/** The steps of a dimension's load. */
@NullMarked
package dev.dimload.dimension.load;

import org.jspecify.annotations.NullMarked;
