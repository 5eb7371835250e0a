/** Reads the feed files of a folder, and says what is wrong with them. */
@NullMarked
package dev.dimload.feed.file;

import org.jspecify.annotations.NullMarked;
