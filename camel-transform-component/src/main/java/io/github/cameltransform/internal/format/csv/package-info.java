@NullMarked
package io.github.cameltransform.internal.format.csv;

import org.jspecify.annotations.NullMarked;
