@NullMarked
package io.github.cameltransform.internal.format.fixed;

import org.jspecify.annotations.NullMarked;
