/** Sessions, locks, the catalog, and batched reads and writes of any table. */
@NullMarked
package dev.dimload.warehouse;

import org.jspecify.annotations.NullMarked;
