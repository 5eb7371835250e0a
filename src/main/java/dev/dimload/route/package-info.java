/** The Camel routes, and nothing else. */
@NullMarked
package dev.dimload.route;

import org.jspecify.annotations.NullMarked;
