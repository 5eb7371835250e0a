/** What the commands and the status page show of feeds and members, and what needs attention. */
@NullMarked
package dev.dimload.action.status;

import org.jspecify.annotations.NullMarked;
