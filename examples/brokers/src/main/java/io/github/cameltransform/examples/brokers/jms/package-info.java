/**
 * A transacted JMS consumer that refreshes a table.
 * {@code RefreshRoute} is the part to copy; the rest shows it at work.
 */
@NullMarked
package io.github.cameltransform.examples.brokers.jms;

import org.jspecify.annotations.NullMarked;
