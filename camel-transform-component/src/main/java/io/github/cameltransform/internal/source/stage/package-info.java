@NullMarked
package io.github.cameltransform.internal.source.stage;

import org.jspecify.annotations.NullMarked;
