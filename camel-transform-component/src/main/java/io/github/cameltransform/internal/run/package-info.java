/**
 * The pipeline: plan, sources, bind, derive twice, check and seal.
 * Start reading at {@code Pipeline.run}.
 */
@NullMarked
package io.github.cameltransform.internal.run;

import org.jspecify.annotations.NullMarked;
