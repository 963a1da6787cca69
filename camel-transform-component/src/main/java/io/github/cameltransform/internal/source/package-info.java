/**
 * From bytes to relations: finding each source's data, reading it strictly,
 * and noticing when it changes under the run.
 */
@NullMarked
package io.github.cameltransform.internal.source;

import org.jspecify.annotations.NullMarked;
