package io.github.cameltransform.examples.brokers.jms;

import io.github.cameltransform.api.RetryableTransformException;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.camel.TransformHeaders;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;

/** Refreshes the table for each message, whose text is the date to start from. */
final class RefreshRoute extends RouteBuilder {
    static final String REQUESTS = "refresh";
    static final String RESULTS = "refresh.done";
    static final String DEAD_LETTERS = "refresh.dead";

    @Override
    public void configure() {
        // Not handled: the transaction rolls back, and the broker delivers the message again.
        onException(RetryableTransformException.class)
                .logExhausted(false)
                .log(
                        LoggingLevel.WARN,
                        "refresh",
                        "Delivery ${header.JMSXDeliveryCount} is rolled back: ${header.CamelTransformErrorCode}");

        // Handled: one commit takes the message off its queue and puts it on the other.
        onException(TransformException.class)
                .handled(true)
                // JMS drops headers whose names start with Camel.
                .setHeader("errorCode", header(TransformHeaders.ERROR_CODE))
                .setHeader("errorDetail", header(TransformHeaders.ERROR_DETAIL))
                .setHeader("deliveries", header("JMSXDeliveryCount"))
                .to("jms:" + DEAD_LETTERS);

        // With no transaction manager the session's own transaction is used, and sends from this route join it.
        from("jms:" + REQUESTS + "?transacted=true&lazyCreateTransactionManager=false&cacheLevelName=CACHE_CONSUMER"
                        + "&disableReplyTo=true&errorHandlerLoggingLevel=OFF")
                .routeId("refresh")
                .setVariable("parameter_since", bodyAs(String.class))
                .to("transform:run?recipe=file:rain.yaml&publishTo=tables")
                .setHeader("changed", header(TransformHeaders.CHANGED))
                .setHeader("deliveries", header("JMSXDeliveryCount"))
                .setBody(header(TransformHeaders.SHA256))
                .to("jms:" + RESULTS);
    }
}
