/**
 * Times the engine beside a baseline that gives the same output.
 * To add a benchmark, write a {@code Comparison} and list it in {@code Benchmarks}.
 */
@NullMarked
package io.github.cameltransform.benchmarks;

import org.jspecify.annotations.NullMarked;
