/**
 * Runs users' tests of recipes and models, each as a run of its own.
 * It compares rows by value, and says how they differ.
 */
@NullMarked
package io.github.cameltransform.internal.testing;

import org.jspecify.annotations.NullMarked;
