/** The examples and samples of the demo command. */
@NullMarked
package dev.dimload.cli.demo;

import org.jspecify.annotations.NullMarked;
