/**
 * Kafka workers that share the refreshing of many tables.
 * {@code WorkerRoute} is the part to copy; the rest shows it at work.
 */
@NullMarked
package io.github.cameltransform.examples.brokers.kafka;

import org.jspecify.annotations.NullMarked;
