/** The status page, {@code /health} and {@code /metrics}. What the templates read has to be public. */
@NullMarked
package dev.dimload.web;

import org.jspecify.annotations.NullMarked;
