/** The run queue, and the threads, limits, locks and workspace of each run. */
@NullMarked
package io.github.cameltransform.internal.runtime;

import org.jspecify.annotations.NullMarked;
