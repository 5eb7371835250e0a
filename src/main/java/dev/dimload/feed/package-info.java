/** The model of a feed. {@code file} reads it from a feed file, and {@code draft} writes a feed file to start from. */
@NullMarked
package dev.dimload.feed;

import org.jspecify.annotations.NullMarked;
