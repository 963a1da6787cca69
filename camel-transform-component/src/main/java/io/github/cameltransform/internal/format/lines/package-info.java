@NullMarked
package io.github.cameltransform.internal.format.lines;

import org.jspecify.annotations.NullMarked;
