/** Starts, feeds and stops the routes. */
@NullMarked
package dev.dimload.service;

import org.jspecify.annotations.NullMarked;
