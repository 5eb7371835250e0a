/** What {@code dimload check} finds in a feed, its table and its source. */
@NullMarked
package dev.dimload.action.check;

import org.jspecify.annotations.NullMarked;
