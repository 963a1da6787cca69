package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.RetryableTransformException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.support.SynchronizationAdapter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForcedStopTest extends RouteFixture {
    private final CompletableFuture<Exception> failure = new CompletableFuture<>();

    @BeforeEach
    void shortenTheGracefulWait() {
        context.getShutdownStrategy().setTimeUnit(TimeUnit.MILLISECONDS);
        context.getShutdownStrategy().setTimeout(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"origin", "worker"})
    void stoppingARouteCancelsTheQueryOfItsExchange(String routeId) throws Exception {
        startEndlessQuery();

        context.getRouteController().stopRoute(routeId);

        assertCancelled();
    }

    @Test
    void stoppingTheContextCancelsTheQuery() throws Exception {
        startEndlessQuery();

        context.stop();

        assertThat(scratch).isEmptyDirectory();
        assertCancelled();
    }

    @Test
    void aStoppedRouteGivesUpItsWaitAndLeavesOtherRoutesRunsAlone() throws Exception {
        component().setMaxConcurrentRuns(1);
        startEndlessQuery();
        routes(r -> r.from("direct:second").routeId("second").to("transform:run"));
        Future<Exchange> waiting = sendLater("direct:second", numbers(1));
        await().atMost(Duration.ofMinutes(1)).until(() -> component().getWaitingRuns() == 1);

        context.getRouteController().stopRoute("second");

        assertThat(errorOf(waiting.get(1, TimeUnit.MINUTES)).retryable()).isTrue();
        assertThat(component().getWaitingRuns()).isZero();
        await().during(Duration.ofMillis(200)).until(() -> component().getActiveRuns() == 1);

        context.getRouteController().stopRoute("worker");
        assertThat(scratch).isEmptyDirectory();
        context.getRouteController().startRoute("second");
        assertThat(table("direct:second", numbers(1))).hasSize(1);
    }

    @Test
    void aRunThatEndsWithinTheGracefulWaitSucceeds() throws Exception {
        routes(r -> r.from("direct:in").routeId("slow").to(running(TOTALS_RECIPE)));
        CompletableFuture<Void> stopping = new CompletableFuture<>();
        Iterable<Map<String, String>> lateRows = () -> {
            stopping.join();
            return List.of(Map.of("site", "north", "qty", "2")).iterator();
        };
        Future<Exchange> running = sendLater("direct:in", lateRows);
        await().atMost(Duration.ofMinutes(1)).until(() -> component().getActiveRuns() == 1);
        stopping.completeOnTimeout(null, 200, TimeUnit.MILLISECONDS);

        context.getRouteController().stopRoute("slow", 1, TimeUnit.MINUTES);

        assertThat(running.get(1, TimeUnit.MINUTES).getMessage().getBody(String.class))
                .isEqualTo("site,total\nnorth,2\n");
    }

    @Test
    void aRunOutlivesTheStopOfItsProducerAloneAsWhenACacheEvictsIt() throws Exception {
        Producer producer = context.getEndpoint(running(TOTALS_RECIPE)).createProducer();
        producer.start();
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        Iterable<Map<String, String>> lateRows = () -> {
            stopped.join();
            return List.of(Map.of("site", "north", "qty", "2")).iterator();
        };
        routes(r -> r.from("direct:in").process(producer));
        Future<Exchange> running = sendLater("direct:in", lateRows);
        await().atMost(Duration.ofMinutes(1)).until(() -> component().getActiveRuns() == 1);

        producer.stop();
        stopped.complete(null);

        assertThat(running.get(1, TimeUnit.MINUTES).getMessage().getBody(String.class))
                .isEqualTo("site,total\nnorth,2\n");
    }

    private Future<Exchange> sendLater(String uri, Object body) {
        return template.asyncSend(uri, exchange -> exchange.getMessage().setBody(body));
    }

    private void startEndlessQuery() throws Exception {
        routes(r -> {
            r.from("timer:once?repeatCount=1&delay=0")
                    .routeId("origin")
                    .process(exchange -> exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
                        @Override
                        public void onDone(Exchange done) {
                            failure.complete(done.getException());
                        }
                    }))
                    .setBody(r.constant(ENDLESS_RECIPE))
                    .to("direct:work");
            r.from("direct:work").routeId("worker").to("transform:run?throwExceptionOnFailure=false");
        });
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(scratch).isNotEmptyDirectory());
    }

    private void assertCancelled() throws Exception {
        assertThat(failure.get(1, TimeUnit.MINUTES))
                .isInstanceOf(RetryableTransformException.class)
                .hasMessageContaining("INTERRUPT_ERROR");
    }
}
