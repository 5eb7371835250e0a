/** The inputs that dimload has kept of a feed's loads: finding them again, and pruning them. */
@NullMarked
package dev.dimload.action.keep;

import org.jspecify.annotations.NullMarked;
