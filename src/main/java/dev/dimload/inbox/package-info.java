/** A feed's folder: which files are ready, claiming them, moving them on, and the reports beside them. */
@NullMarked
package dev.dimload.inbox;

import org.jspecify.annotations.NullMarked;
