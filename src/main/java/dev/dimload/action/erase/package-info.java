/** Takes a member's values out of everything that dimload keeps, and keeps them out. */
@NullMarked
package dev.dimload.action.erase;

import org.jspecify.annotations.NullMarked;
