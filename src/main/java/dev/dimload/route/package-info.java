/** The Camel routes: poll, split, enrich, choose a branch, and write in batches. */
@NullMarked
package dev.dimload.route;

import org.jspecify.annotations.NullMarked;
