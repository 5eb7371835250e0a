/** A dimension feed bound to its table: its columns, its DDL, and the reading and writing of versions. */
@NullMarked
package dev.dimload.dimension.table;

import org.jspecify.annotations.NullMarked;
