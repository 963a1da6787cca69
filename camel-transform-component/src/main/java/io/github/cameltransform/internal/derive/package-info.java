@NullMarked
package io.github.cameltransform.internal.derive;

import org.jspecify.annotations.NullMarked;
