@NullMarked
package io.github.cameltransform.internal.plan;

import org.jspecify.annotations.NullMarked;
