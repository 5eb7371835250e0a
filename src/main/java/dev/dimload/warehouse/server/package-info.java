/** Connects to the warehouse: which server a home uses, its URL, the settings of each session, and the pool. */
@NullMarked
package dev.dimload.warehouse.server;

import org.jspecify.annotations.NullMarked;
