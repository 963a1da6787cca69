@NullMarked
package io.github.cameltransform.internal.runtime;

import org.jspecify.annotations.NullMarked;
