@NullMarked
package io.github.cameltransform.internal.source.locate;

import org.jspecify.annotations.NullMarked;
