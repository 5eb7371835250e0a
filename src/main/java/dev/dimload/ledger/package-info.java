/** dimload's own tables, in the schema {@code dimload}. */
@NullMarked
package dev.dimload.ledger;

import org.jspecify.annotations.NullMarked;
