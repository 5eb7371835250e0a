/** What dimension and fact loads share: the ledger entry, the repeat rule, reading in chunks, and the counts. */
@NullMarked
package dev.dimload.load;

import org.jspecify.annotations.NullMarked;
