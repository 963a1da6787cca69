@NullMarked
package io.github.cameltransform.internal.record;

import org.jspecify.annotations.NullMarked;
