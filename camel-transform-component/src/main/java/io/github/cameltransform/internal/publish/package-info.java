@NullMarked
package io.github.cameltransform.internal.publish;

import org.jspecify.annotations.NullMarked;
