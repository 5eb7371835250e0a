/** Feed files, read into a validated model. */
@NullMarked
package dev.dimload.feed;

import org.jspecify.annotations.NullMarked;
