@NullMarked
package io.github.cameltransform.internal.io;

import org.jspecify.annotations.NullMarked;
