/** The rules of history, as pure functions over typed values: no Camel and no JDBC. */
@NullMarked
package dev.dimload.history;

import org.jspecify.annotations.NullMarked;
