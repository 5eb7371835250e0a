/** Surrogate keys for those who point at a dimension: lookups, placeholders and re-pointing. */
@NullMarked
package dev.dimload.dimension.keys;

import org.jspecify.annotations.NullMarked;
