/** Drafts a feed from a sample file or from an existing table. */
@NullMarked
package dev.dimload.cli.init;

import org.jspecify.annotations.NullMarked;
