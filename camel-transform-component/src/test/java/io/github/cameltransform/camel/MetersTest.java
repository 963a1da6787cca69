package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetersTest extends RouteFixture {
    private final MeterRegistry meters = new SimpleMeterRegistry();

    @BeforeEach
    void offerARegistry() {
        context.getRegistry().bind("meters", meters);
    }

    @Test
    void exchangesAreCountedAndTimedByOperationAndOutcome() throws Exception {
        routeTo("transform:run?throwExceptionOnFailure=false&allowedTables=result&publishTo=" + directory);

        send("direct:in", numbers(1));
        send("direct:in", numbers(2));
        send("direct:in", numbers(2));
        send("direct:in", UNBOUND_RECIPE);
        send("transform:run", "not a recipe");
        send("transform:check", UNBOUND_RECIPE);

        assertThat(meters.get("camel.transform.exchanges")
                        .tag("component", "transform")
                        .timers())
                .allSatisfy(timer ->
                        assertThat(timer.totalTime(TimeUnit.NANOSECONDS)).isPositive())
                .extracting(
                        timer -> timer.getId().getTag("operation"),
                        timer -> timer.getId().getTag("outcome"),
                        Timer::count)
                .containsExactlyInAnyOrder(
                        tuple("run", "changed", 2L),
                        tuple("run", "unchanged", 1L),
                        tuple("run", "RUN_EXECUTION_FAILED", 1L),
                        tuple("run", "RUN_RECIPE_INVALID", 1L),
                        tuple("check", "completed", 1L));
    }

    @Test
    void gaugesShowRunsActiveAndWaitingAndGoWithTheContext() throws Exception {
        component().setMaxConcurrentRuns(1);
        routeTo("transform:run");
        List<Future<Object>> runs = Stream.<Future<Object>>generate(
                        () -> template.asyncRequestBody("direct:in", ENDLESS_RECIPE))
                .limit(3)
                .toList();
        await().atMost(Duration.ofMinutes(1)).until(() -> gauge("active") == 1 && gauge("waiting") == 2);

        component().stop();

        assertThat(runs).allSatisfy(run -> assertThat(run).failsWithin(Duration.ofMinutes(1)));
        assertThat(List.of(gauge("active"), gauge("waiting"))).containsOnly(0);
        context.stop();
        assertThat(meters.find("camel.transform.runs.active").gauges()).isEmpty();
    }

    @Test
    void eachTableOfARunIsCounted() {
        String uri = "transform:run?allowedTables=*&publishTo=" + directory;
        String recipe = """
        transformation: [{name: only, sql: "select range as n from range(3)"}]
        tables:
          - {name: plain, columns: [{name: n, type: integer}]}
          - {name: cut, columns: [{name: n, type: integer}], partition_by: [n], checks: [{assert: n > 0, on_failure: reject, column: n}]}
        """;
        for (int version : new int[] {2, 2, 1}) {
            template.send(uri, exchange -> {
                exchange.setVariable("transform_version", version);
                exchange.getMessage().setBody(recipe);
            });
        }

        assertThat(meters.get("camel.transform.tables").tag("table", "cut").counters())
                .extracting(counter -> counter.getId().getTag("outcome"), Counter::count)
                .containsExactlyInAnyOrder(tuple("changed", 1.0), tuple("unchanged", 1.0), tuple("stale", 1.0));
        assertThat(meters.get("camel.transform.rejected")
                        .tags("table", "cut", "outcome", "changed")
                        .counter()
                        .count())
                .isEqualTo(1);
        assertThat(component().getTables().get(new String[] {"cut", "changed"}).getAll(new String[] {
                    "count", "rejected", "problems"
                }))
                .containsExactly(1L, 1L, 1L);
        assertThat(component().getTables().size()).isEqualTo(6);
    }

    private int gauge(String name) {
        return (int) meters.get("camel.transform.runs." + name).gauge().value();
    }
}
