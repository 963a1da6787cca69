/**
 * The command line. Its commands and flags are promised; these classes are not.
 * It parses flags, calls the engine or camel-main, and prints.
 */
@NullMarked
package io.github.cameltransform.starter.internal;

import org.jspecify.annotations.NullMarked;
