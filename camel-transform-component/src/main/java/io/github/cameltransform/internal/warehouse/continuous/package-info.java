/**
 * Tables that take writes, the transforms that follow them, and their subscribers.
 * Start reading at {@code ContinuousOperations}; {@code ChangeLog} has the one path that every change takes.
 */
@NullMarked
package io.github.cameltransform.internal.warehouse.continuous;

import org.jspecify.annotations.NullMarked;
