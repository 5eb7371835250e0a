/** Queries and transforms. */
@NullMarked
package dev.dimload.source.query;

import org.jspecify.annotations.NullMarked;
