@NullMarked
package io.github.cameltransform.internal.pipeline;

import org.jspecify.annotations.NullMarked;
