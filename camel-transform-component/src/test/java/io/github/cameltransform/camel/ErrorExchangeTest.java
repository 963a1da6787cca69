package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RetryableTransformException;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.converter.stream.InputStreamCache;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorExchangeTest extends RouteFixture {
    private static final String BAD_ORDERS = "site,qty\nnorth,many\n";
    private static final String AS_BODY = "transform:run?throwExceptionOnFailure=false";

    @ParameterizedTest
    @ValueSource(strings = {"transform:run", AS_BODY})
    void headersDescribeTheError(String uri) throws Exception {
        routeTo(uri);

        Message message = send("direct:in", UNBOUND_RECIPE).getMessage();

        assertThat(message.getHeaders())
                .containsAllEntriesOf(Map.of(
                        "CamelTransformErrorCode", "RUN_EXECUTION_FAILED",
                        "CamelTransformFailedStage", "transform",
                        "CamelTransformErrorReason", "BINDER_ERROR",
                        "CamelTransformErrorStep", "only",
                        "CamelTransformRetryable", false));
        assertThat(message.getHeader("CamelTransformErrorDetail", String.class))
                .contains("missing")
                .hasLineCount(1);
    }

    @Test
    void aLongDetailIsCutBetweenCharacters() {
        Message message = new DefaultExchange(context).getMessage();

        Replies.describe(ErrorCode.RUN_EXECUTION_FAILED.error("x" + "🙂".repeat(1500)), message);

        assertThat(message.getHeader(TransformHeaders.ERROR_DETAIL)).isEqualTo("x" + "🙂".repeat(999));
    }

    @Test
    void eachCallClearsTheHeadersOfTheLast() throws Exception {
        routeTo(AS_BODY);
        Exchange exchange = send("direct:in", UNBOUND_RECIPE);

        exchange.getMessage().setBody(numbers(1));
        assertThat(template.send("direct:in", exchange).getMessage().getHeaders())
                .containsOnlyKeys(
                        TransformHeaders.TABLE,
                        TransformHeaders.ROW_COUNT,
                        TransformHeaders.REJECTED_COUNT,
                        TransformHeaders.SHA256,
                        TransformHeaders.PROBLEM_COUNT,
                        TransformHeaders.PATH,
                        TransformHeaders.STALE,
                        TransformHeaders.CHANGED,
                        Exchange.CONTENT_TYPE);

        exchange.getMessage().setBody("tabel: {}");
        assertThat(template.send("direct:in", exchange).getMessage().getHeaders())
                .containsOnlyKeys(
                        TransformHeaders.ERROR_CODE,
                        TransformHeaders.FAILED_STAGE,
                        TransformHeaders.ERROR_DETAIL,
                        TransformHeaders.RETRYABLE,
                        Exchange.CONTENT_TYPE);
    }

    @Test
    void theBodyIsLeftAsItCame() throws Exception {
        InputStreamCache body = new InputStreamCache(BAD_ORDERS.getBytes(UTF_8));

        Exchange failed = template.send(running(TOTALS_RECIPE), exchange -> {
            exchange.getMessage().setBody(body);
            exchange.getMessage().setHeader(Exchange.CONTENT_TYPE, "text/plain");
        });

        assertThat(errorOf(failed).reason()).contains("CONVERSION_ERROR");
        assertThat(failed.getMessage().getBody()).isSameAs(body);
        assertThat(failed.getMessage().getHeader(Exchange.CONTENT_TYPE)).isEqualTo("text/plain");
        assertThat(body).hasBinaryContent(BAD_ORDERS.getBytes(UTF_8));
    }

    @Test
    void onlyARetryableErrorIsRedelivered() throws Exception {
        Path blocked = write("blocked", "a file where the scratch directory should be");
        component().setScratchDirectory(blocked.toString());
        AtomicInteger redeliveries = new AtomicInteger();
        routes(r -> {
            r.onException(RetryableTransformException.class)
                    .maximumRedeliveries(3)
                    .redeliveryDelay(0)
                    .onRedelivery(exchange -> {
                        redeliveries.incrementAndGet();
                        Files.delete(blocked);
                    });
            r.onException(TransformException.class).handled(true).transform(r.header(TransformHeaders.ERROR_REASON));
            r.from("direct:in").to("transform:run");
        });

        assertThat(table("direct:in", new ByteArrayInputStream(numbers(2).getBytes(UTF_8))))
                .hasSize(2);
        assertThat(text("direct:in", UNBOUND_RECIPE)).isEqualTo("BINDER_ERROR");
        assertThat(redeliveries).hasValue(1);
    }

    @Test
    void aDeadLetterHasTheBodyTheHeadersAndTheException() throws Exception {
        routes(r -> {
            r.errorHandler(r.deadLetterChannel("seda:out"));
            r.from("direct:in").to(running(TOTALS_RECIPE));
        });
        template.sendBody("direct:in", new ByteArrayInputStream(BAD_ORDERS.getBytes(UTF_8)));

        Exchange letter = received();
        assertThat(letter.getMessage().getBody(String.class)).isEqualTo(BAD_ORDERS);
        assertThat(letter.getMessage().getHeader(TransformHeaders.ERROR_CODE)).isEqualTo("RUN_EXECUTION_FAILED");
        assertThat(letter.getProperty(Exchange.EXCEPTION_CAUGHT)).isInstanceOf(TransformException.class);
    }

    @Test
    void aFileConsumerMovesWhatFailed() throws Exception {
        write("in/bad.csv", BAD_ORDERS);
        write("in/good.csv", ORDERS);
        routes(r -> r.from(polling("in") + "&move=done&moveFailed=failed")
                .to(running(TOTALS_RECIPE))
                .to("file:" + directory.resolve("out")));

        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertThat(directory.resolve("in/failed/bad.csv")).hasContent(BAD_ORDERS);
            assertThat(directory.resolve("in/done/good.csv")).exists();
        });
        assertThat(directory.resolve("out").toFile().list()).containsExactly("good.csv");
    }

    @Test
    void theErrorAsBodyIsJsonWhereverItGoes() throws Exception {
        routes(r -> {
            r.from("direct:in")
                    .to(AS_BODY)
                    .choice()
                    .when(r.header(TransformHeaders.ERROR_CODE).isNotNull())
                    .to("file:" + directory + "?fileName=error.json");
            r.from("direct:json").marshal().json();
        });
        TransformError error = errorOf(send("transform:run", UNBOUND_RECIPE));

        Exchange exchange = send("direct:in", UNBOUND_RECIPE);

        Message message = exchange.getMessage();
        assertThat(exchange.getException()).isNull();
        assertThat(message.getBody()).isEqualTo(error);
        assertThat(message.getHeader(Exchange.CONTENT_TYPE)).isEqualTo("application/json");
        assertThat(List.of(
                        message.getBody(String.class),
                        new String(message.getBody(byte[].class), UTF_8),
                        text("direct:json", message.getBody()),
                        Files.readString(directory.resolve("error.json"))))
                .containsOnly(error.toJson());
    }

    @ParameterizedTest
    @ValueSource(strings = {AS_BODY, "transform:check"})
    void aRetryableErrorAlwaysThrows(String uri) throws Exception {
        component().setScratchDirectory(write("blocked", "").toString());
        routeTo(uri);

        Exchange failed = send("direct:in", numbers(1));

        assertThat(failed.getException()).isInstanceOf(RetryableTransformException.class);
        assertThat(failed.getMessage().getBody()).isEqualTo(numbers(1));
        assertThat(failed.getMessage().getHeaders())
                .containsEntry(TransformHeaders.ERROR_CODE, "TRANSFORM_STORE_UNAVAILABLE")
                .containsEntry(TransformHeaders.RETRYABLE, true);
    }
}
