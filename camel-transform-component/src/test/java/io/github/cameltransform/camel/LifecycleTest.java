package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Test;

class LifecycleTest extends RouteFixture {
    @Test
    void aRestartedRouteReadsItsRecipeAgain() throws Exception {
        Path recipe = write("recipe.yaml", numbers(1));
        routes(r -> r.from("direct:in").routeId("numbers").to("transform:run?recipe=file:" + recipe));
        assertThat(table("direct:in", null)).hasSize(1);

        context.getRouteController().stopRoute("numbers");
        write("recipe.yaml", numbers(2));
        context.getRouteController().startRoute("numbers");

        assertThat(table("direct:in", null)).hasSize(2);
    }

    @Test
    void aTableOutlivesTheContextAndARestartedContextRuns() throws Exception {
        // A stopped context forgets its components, but finds this one again.
        context.getRegistry().bind("transform", component());
        routeTo(running(numbers(LARGE)) + "&format=parquet");
        Table before = table("direct:in", null);

        context.stop();
        assertThat(before).hasSize(LARGE);
        context.start();

        try (ProducerTemplate restarted = context.createProducerTemplate()) {
            assertThat(restarted.requestBody("direct:in", null, Table.class).sha256())
                    .isEqualTo(before.sha256());
        }
    }

    @Test
    void stoppingTheComponentCancelsItsRunsAndRefusesNewOnes() throws Exception {
        routeTo("transform:run");
        Future<Exchange> running = template.asyncSend(
                "direct:in", exchange -> exchange.getMessage().setBody(ENDLESS_RECIPE));
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(scratch).isNotEmptyDirectory());

        component().stop();

        assertThat(errorOf(running.get(1, TimeUnit.MINUTES)).retryable()).isTrue();
        assertThat(errorOf(send("direct:in", numbers(1))).retryable()).isTrue();
        component().start();
        assertThat(table("direct:in", numbers(1))).hasSize(1);
    }

    @Test
    void runsPastTheConcurrencyLimitWaitAndGetTheirOwnTables() throws Exception {
        component().setMaxConcurrentRuns(1);
        routeTo("transform:run");

        List<Future<Table>> tables = IntStream.range(0, 4)
                .<Future<Table>>mapToObj(rows -> template.asyncRequestBody("direct:in", numbers(rows), Table.class))
                .toList();

        assertThat(tables)
                .extracting(table -> table.get(1, TimeUnit.MINUTES).rowCount())
                .containsExactly(0L, 1L, 2L, 3L);
    }
}
