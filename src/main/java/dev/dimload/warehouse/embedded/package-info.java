/** The programs and the files of a home's own PostgreSQL. */
@NullMarked
package dev.dimload.warehouse.embedded;

import org.jspecify.annotations.NullMarked;
