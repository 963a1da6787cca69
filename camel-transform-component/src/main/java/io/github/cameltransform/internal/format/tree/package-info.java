@NullMarked
package io.github.cameltransform.internal.format.tree;

import org.jspecify.annotations.NullMarked;
