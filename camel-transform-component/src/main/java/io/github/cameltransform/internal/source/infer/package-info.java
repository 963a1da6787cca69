@NullMarked
package io.github.cameltransform.internal.source.infer;

import org.jspecify.annotations.NullMarked;
