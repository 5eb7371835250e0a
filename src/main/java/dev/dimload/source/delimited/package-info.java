/** Delimited text, read through Camel CSV. */
@NullMarked
package dev.dimload.source.delimited;

import org.jspecify.annotations.NullMarked;
