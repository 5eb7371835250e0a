/** Reaches the warehouse: its address, pooled connections, the schema's migrations and the embedded server. */
@NullMarked
package dev.dimload.warehouse.server;

import org.jspecify.annotations.NullMarked;
