/**
 * The examples that are written in Java.
 * Each is one file, which its run script compiles and starts.
 */
@NullMarked
package io.github.cameltransform.examples;

import org.jspecify.annotations.NullMarked;
