@NullMarked
package io.github.cameltransform.internal.format.values;

import org.jspecify.annotations.NullMarked;
