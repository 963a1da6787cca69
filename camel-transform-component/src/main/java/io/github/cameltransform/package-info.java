/**
 * The engine's front door, usable without Camel.
 * What goes in and what comes out is in {@code api}.
 */
@NullMarked
package io.github.cameltransform;

import org.jspecify.annotations.NullMarked;
