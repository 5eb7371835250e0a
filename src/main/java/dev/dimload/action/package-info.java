/** What the commands and the status page do beside loading. */
@NullMarked
package dev.dimload.action;

import org.jspecify.annotations.NullMarked;
