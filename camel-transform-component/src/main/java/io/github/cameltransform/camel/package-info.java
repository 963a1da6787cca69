/**
 * The {@code transform:} component. It turns exchanges into calls on the engine and holds no rule of its own.
 * No other package imports Camel.
 */
@NullMarked
package io.github.cameltransform.camel;

import org.jspecify.annotations.NullMarked;
