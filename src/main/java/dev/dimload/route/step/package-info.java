/** The policies, strategies and consumers that the routes are built from. */
@NullMarked
package dev.dimload.route.step;

import org.jspecify.annotations.NullMarked;
