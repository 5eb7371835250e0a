/**
 * Column types, and the reading and comparing of values. A value is held as the text that PostgreSQL prints for it. A
 * new type starts in {@link ColumnType}.
 */
@NullMarked
package dev.dimload.value;

import org.jspecify.annotations.NullMarked;
