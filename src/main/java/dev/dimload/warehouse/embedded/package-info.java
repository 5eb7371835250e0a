/** A home's own PostgreSQL: unpacking, creating, starting and stopping it. {@code EmbeddedServer} is the way in. */
@NullMarked
package dev.dimload.warehouse.embedded;

import org.jspecify.annotations.NullMarked;
