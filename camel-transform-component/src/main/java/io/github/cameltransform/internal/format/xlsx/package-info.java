@NullMarked
package io.github.cameltransform.internal.format.xlsx;

import org.jspecify.annotations.NullMarked;
