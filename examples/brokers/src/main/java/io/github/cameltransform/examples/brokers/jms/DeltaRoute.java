package io.github.cameltransform.examples.brokers.jms;

import io.github.cameltransform.api.RetryableTransformException;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.camel.TransformHeaders;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;

/** Applies each day's delta to the customers, notes their new state in a history, and sends the changes on. */
final class DeltaRoute extends RouteBuilder {
    static final String DELTAS = "deltas";
    static final String CHANGES = "deltas.changes";
    static final String DEAD_LETTERS = "deltas.dead";

    @Override
    public void configure() {
        // Not handled: the transaction rolls back, and the broker delivers the message again.
        onException(RetryableTransformException.class)
                .logExhausted(false)
                .log(
                        LoggingLevel.WARN,
                        "deltas",
                        "Delivery ${header.JMSXDeliveryCount} is rolled back: ${header.CamelTransformErrorCode}");

        onException(TransformException.class)
                .handled(true)
                .setBody(variable("delta"))
                // JMS drops headers whose names start with Camel.
                .setHeader("errorDetail", header(TransformHeaders.ERROR_DETAIL))
                .to("jms:" + DEAD_LETTERS);

        from("jms:" + DELTAS + "?transacted=true&lazyCreateTransactionManager=false&cacheLevelName=CACHE_CONSUMER"
                        + "&disableReplyTo=true&errorHandlerLoggingLevel=OFF")
                .routeId("deltas")
                .setVariable("delta", body())
                // The day, unlike the JMS message id, is the same when the sender sends a delta a second time.
                .setVariable("transform_batch_id", header("day"))
                .setVariable("parameter_day", header("day"))
                .to("transform:run?recipe=file:customers.yaml&publishTo=tables")
                .setHeader("changed", header(TransformHeaders.CHANGED))
                .setVariable("changes")
                .body(Table.class, table -> table.changes().orElseThrow())
                // The body is now all present customers. When an old delta comes again they are no longer those of its
                // day, so
                // the history gets no batch id. Its as_of tells it that the run is stale.
                .removeVariable("transform_batch_id")
                .removeVariable("parameter_day")
                .setVariable("parameter_as_of", simple("${header.day}T00:00:00Z"))
                .to("transform:run?recipe=file:history.yaml&publishTo=history")
                // Also for a repeat: the delivery that published these changes may have died before it sent them.
                .setBody(variable("changes"))
                .convertBodyTo(String.class)
                .to("jms:" + CHANGES);
    }
}
