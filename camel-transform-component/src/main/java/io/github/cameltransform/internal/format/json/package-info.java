@NullMarked
package io.github.cameltransform.internal.format.json;

import org.jspecify.annotations.NullMarked;
