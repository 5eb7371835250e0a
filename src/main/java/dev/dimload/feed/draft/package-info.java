/** Writes a feed file to start from. */
@NullMarked
package dev.dimload.feed.draft;

import org.jspecify.annotations.NullMarked;
