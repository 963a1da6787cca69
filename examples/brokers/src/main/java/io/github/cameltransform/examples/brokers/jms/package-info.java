/**
 * Transacted JMS consumers that keep tables up to date.
 * {@code RefreshRoute} and {@code DeltaRoute} are the parts to copy; the rest shows them at work.
 */
@NullMarked
package io.github.cameltransform.examples.brokers.jms;

import org.jspecify.annotations.NullMarked;
