package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ChangesConsumerTest extends DatabaseFixture {
    private static final String TWO_TICKS = TICKS + "insert into ticks values ('a', 1), ('b', 2);";

    private final BlockingQueue<List<?>> batches = new LinkedBlockingQueue<>();
    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void itWaitsForItsTableAndThenFollowsIt() throws Exception {
        routes(r -> r.from(changes("quotes") + "&delay=10").id("changes").process(this::keep));
        await().atMost(Duration.ofMinutes(1)).until(changesConsumer()::isFirstPollDone);
        assertThat(changesConsumer().getErrorCounter()).isZero();

        execute(TICKS + QUOTES + "insert into ticks values ('a', 1)");
        assertThat(next()).isEqualTo(upsert("a", 1));

        execute("delete from quotes where symbol = 'a'");
        assertThat(next().toString()).contains("symbol=a", "_op=delete");
    }

    @Test
    void onePollDrainsABacklogInBatches() throws Exception {
        execute(TWO_TICKS);
        routes(r -> r.from(changes("ticks") + "&batchSize=1&repeatCount=1")
                .threads(1)
                .process(this::keep));

        assertThat(List.of(next(), next())).containsExactly(upsert("a", 1), upsert("b", 2));
    }

    @Test
    void aBatchComesAgainUntilItSucceedsBeyondAQueue() throws Exception {
        execute(TWO_TICKS);
        routes(r -> {
            r.from(changes("ticks") + "&batchSize=1&delay=10").to("seda:later");
            r.from("seda:later?pollTimeout=10").process(this::keep).process(exchange -> {
                int attempt = attempts.incrementAndGet();
                exchange.setRollbackOnly(attempt == 2);
                if (attempt == 1) {
                    throw new IllegalStateException("not now");
                }
            });
        });

        assertThat(List.of(next(), next(), next(), next()))
                .containsExactly(upsert("a", 1), upsert("a", 1), upsert("a", 1), upsert("b", 2));
    }

    @Test
    void aSplitBatchComesAgainIfItsQueueIsWaitedFor() throws Exception {
        execute(TWO_TICKS);
        routes(r -> {
            r.from(changes("ticks") + "&batchSize=1&delay=10")
                    .process(this::keep)
                    .split(r.body())
                    .to("seda:later?waitForTaskToComplete=Always");
            r.from("seda:later?pollTimeout=10").process(exchange -> {
                if (attempts.incrementAndGet() == 1) {
                    throw new IllegalStateException("not now");
                }
            });
        });

        assertThat(List.of(next(), next(), next())).containsExactly(upsert("a", 1), upsert("a", 1), upsert("b", 2));
    }

    @Test
    void aBatchComesAgainIfItsRouteFailsAfterAQueue() throws Exception {
        execute(TWO_TICKS);
        routes(r -> {
            r.from(changes("ticks") + "&batchSize=1&delay=10").to("seda:later").process(exchange -> {
                if (attempts.incrementAndGet() == 1) {
                    throw new IllegalStateException("not now");
                }
            });
            r.from("seda:later?pollTimeout=10").process(this::keep);
        });

        assertThat(List.of(next(), next(), next())).containsExactly(upsert("a", 1), upsert("a", 1), upsert("b", 2));
    }

    @Test
    void aStopLetsTheBatchFinishAndARestartGoesOnAfterIt() throws Exception {
        execute(TWO_TICKS);
        CompletableFuture<Boolean> finish = new CompletableFuture<>();
        routes(r -> r.from(changes("ticks") + "&batchSize=1")
                .id("changes")
                .process(this::keep)
                .process(exchange -> finish.get(1, TimeUnit.MINUTES)));
        assertThat(next()).isEqualTo(upsert("a", 1));
        ChangesConsumer stopping = changesConsumer();
        CompletableFuture<Void> finisher = CompletableFuture.runAsync(() -> {
            await().atMost(Duration.ofMinutes(1)).until(stopping::isSuspended);
            finish.complete(true);
        });

        context.getRouteController().stopRoute("changes");

        assertThat(finisher).succeedsWithin(Duration.ofMinutes(1));
        assertThat(batches).isEmpty();
        component().stop();
        component().start();
        context.getRouteController().startRoute("changes");
        assertThat(next()).isEqualTo(upsert("b", 2));
    }

    @TestFactory
    Stream<DynamicTest> aBadOptionStopsTheStart() {
        Map<String, String> complaints = Map.of(
                "&subscriber=s", "needs the table option",
                "&table=t", "needs the subscriber option",
                "&table=t&subscriber=s&batchSize=0", "batchSize must be greater than zero");
        return complaints.entrySet().stream()
                .map(bad -> DynamicTest.dynamicTest(
                        bad.getKey(),
                        () -> assertThatThrownBy(() -> context.getEndpoint(on("changes") + bad.getKey())
                                        .createConsumer(this::keep))
                                .hasMessageContaining(bad.getValue())));
    }

    @Test
    void itTakesNoMessages() {
        assertThatThrownBy(() -> routeTo(changes("ticks"))).hasStackTraceContaining("Use it in from");
    }

    private String changes(String table) {
        return on("changes") + "&initialDelay=0&subscriber=test&table=" + table;
    }

    private ChangesConsumer changesConsumer() {
        return (ChangesConsumer) context.getRoute("changes").getConsumer();
    }

    private void keep(Exchange exchange) {
        batches.add((List<?>) exchange.getMessage().getBody());
    }

    private Object next() throws InterruptedException {
        Object batch = batches.poll(1, TimeUnit.MINUTES);
        assertThat(batch).as("a batch").isNotNull();
        return batch;
    }

    private static Object upsert(String symbol, int price) {
        return List.of(Map.of("symbol", symbol, "price", price, "_op", "upsert"));
    }
}
