@NullMarked
package io.github.cameltransform.internal.format.spi;

import org.jspecify.annotations.NullMarked;
