@NullMarked
package io.github.cameltransform.internal.format;

import org.jspecify.annotations.NullMarked;
