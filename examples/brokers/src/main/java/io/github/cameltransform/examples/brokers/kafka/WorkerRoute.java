package io.github.cameltransform.examples.brokers.kafka;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RetryableTransformException;
import io.github.cameltransform.camel.TransformHeaders;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.model.ChoiceDefinition;

/** Refreshes the table that a request's key names, reports the result, and only then commits the request's offset. */
final class WorkerRoute extends RouteBuilder {
    static final String REQUESTS = "refresh-requests";
    static final String RESULTS = "refresh-results";
    static final String GROUP = "refresh-workers";

    private final String worker;
    private final List<String> tables;

    WorkerRoute(String worker, List<String> tables) {
        this.worker = worker;
        this.tables = tables;
    }

    @Override
    public void configure() {
        // Not handled: with breakOnFirstError the consumer goes back to this request, as it does if a send fails.
        onException(RetryableTransformException.class)
                .logExhausted(false)
                .log(
                        LoggingLevel.WARN,
                        "refresh",
                        worker + " will retry ${variable.table}: ${header.CamelTransformErrorCode}")
                .delay(1000)
                .syncDelayed();

        from("kafka:" + REQUESTS + "?groupId=" + GROUP + "&autoOffsetReset=earliest"
                        + "&autoCommitEnable=false&allowManualCommit=true&breakOnFirstError=true"
                        // One request a poll. It may wait a whole timeout for its table's lock, and run for another.
                        + "&maxPollRecords=1&maxPollIntervalMs=900000&pollTimeoutMs=500"
                        // How soon a dead worker's tables move. Brokers refuse less by default.
                        + "&sessionTimeoutMs=6000&heartbeatIntervalMs=300")
                .routeId("refresh")
                .setVariable("commit", header(KafkaConstants.MANUAL_COMMIT))
                .to("direct:choose")
                .process(this::describeResult)
                .to("kafka:" + RESULTS + "?synchronous=true")
                .process(exchange -> requireNonNull(exchange.getVariable("commit", KafkaManualCommit.class))
                        .commit());

        // An endpoint for each of the operator's recipes. The key is only ever compared with their names.
        ChoiceDefinition byKey = from("direct:choose").routeId("refresh.choose").choice();
        for (String table : tables) {
            byKey.when(exchange -> table.equals(exchange.getMessage().getHeader(KafkaConstants.KEY)))
                    .setVariable("table", constant(table))
                    // Or the request would be the data of a source that has no path.
                    .setBody(constant((Object) null))
                    .log(LoggingLevel.INFO, "refresh", worker + " starts " + table)
                    .to("transform:run?recipe=file:" + Recipes.fileOf(table)
                            + "&timeout=5m&publishTo=tables&throwExceptionOnFailure=false");
        }
        byKey.otherwise()
                .setHeader(TransformHeaders.ERROR_CODE, constant(ErrorCode.RUN_RECIPE_INVALID.name()))
                .setHeader(
                        TransformHeaders.ERROR_DETAIL, constant("the request's key names no recipe of this worker."));
    }

    // Nothing of the sender's is echoed: a result too large to send would block its partition for good.
    private void describeResult(Exchange exchange) {
        Message message = exchange.getMessage();
        String table = exchange.getVariable("table", String.class);
        ObjectNode result = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "request",
                        message.getHeader(KafkaConstants.PARTITION) + "@" + message.getHeader(KafkaConstants.OFFSET))
                .put("table", table)
                .put("worker", worker);
        String code = message.getHeader(TransformHeaders.ERROR_CODE, String.class);
        if (code == null) {
            result.put("changed", message.getHeader(TransformHeaders.CHANGED, Boolean.class))
                    .put("rows", message.getHeader(TransformHeaders.ROW_COUNT, Long.class))
                    .put("sha256", message.getHeader(TransformHeaders.SHA256, String.class));
        } else {
            result.put("code", code).put("detail", message.getHeader(TransformHeaders.ERROR_DETAIL, String.class));
        }
        message.removeHeaders("*");
        message.setHeader(KafkaConstants.KEY, table);
        message.setBody(result.toString());
    }
}
