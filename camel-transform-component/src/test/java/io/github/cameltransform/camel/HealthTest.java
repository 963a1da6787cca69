package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.junit.jupiter.api.Test;

class HealthTest extends RouteFixture {
    @Test
    void aBadMessageIsNotIllHealth() throws Exception {
        routeTo("transform:run");

        assertThat(send("direct:in", UNBOUND_RECIPE).isFailed()).isTrue();

        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void aBusyEngineIsUpAndAStoppedOneIsDownUntilItStarts() throws Exception {
        component().setMaxConcurrentRuns(1);
        routeTo("transform:run");
        Future<Object> running = template.asyncRequestBody("direct:in", ENDLESS_RECIPE);
        await().atMost(Duration.ofMinutes(1)).until(() -> component().getActiveRuns() == 1);
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);

        component().stop();
        assertThat(running).failsWithin(Duration.ofMinutes(1));
        assertDown("not started");
        assertThat(HealthCheckHelper.isResultsUp(HealthCheckHelper.invokeLiveness(context), false))
                .isTrue();

        component().start();
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void unwritableScratchSpaceIsDownWithoutAnyMessageUntilItIsMended() throws Exception {
        Path obstacle = write("obstacle", "");
        component().setScratchDirectory(obstacle.resolve("scratch").toString());
        routeTo("transform:run");

        assertDown("scratch space cannot be written");
        assertThat(health().getDetails()).containsEntry("error.code", "TRANSFORM_STORE_UNAVAILABLE");

        Files.delete(obstacle);
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void aDuckDbThatCannotBeConfinedIsDown() throws Exception {
        component().setScratchDirectory(directory.resolve("back\\slash").toString());
        routeTo("transform:run");

        assertDown("could not be confined");
    }

    @Test
    void anUnavailableStoreIsDownUntilItsEndpointSucceeds() throws Exception {
        Path obstacle = write("obstacle", "");
        routeTo("transform:run?allowedTables=result&publishTo=" + obstacle.resolve("tables"));
        assertThat(errorOf(send("direct:in", numbers(1))).code()).isEqualTo(ErrorCode.TRANSFORM_STORE_UNAVAILABLE);

        assertThat(table("transform:run", numbers(1))).hasSize(1);
        assertDown("obstacle");

        Files.delete(obstacle);
        assertThat(table("direct:in", numbers(1))).hasSize(1);
        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void aTableThatStaysLockedIsNotIllHealth() throws Exception {
        routeTo("transform:run?allowedTables=result&timeout=500ms&publishTo=" + directory);
        try (FileChannel holder = FileChannel.open(
                directory.resolve(".result.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            holder.lock();

            // On a busy machine the timeout may pass before the run has reached the lock.
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(
                                    errorOf(send("direct:in", numbers(1))).reason())
                            .contains("LOCKED"));
        }

        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    @Test
    void anUnavailableStoreIsForgottenWhenNoMessageComes() {
        AtomicLong clock = new AtomicLong();
        StoreFaults faults = new StoreFaults(clock::get);
        TransformError full = ErrorCode.TRANSFORM_STORE_UNAVAILABLE.error("the disk is full");
        faults.failed("transform:run", full);

        clock.addAndGet(StoreFaults.MEMORY.toNanos());
        assertThat(faults.latest()).contains(full);
        clock.incrementAndGet();
        assertThat(faults.latest()).isEmpty();
    }

    @Test
    void aRestartedContextChecksItsNewComponent() throws Exception {
        routeTo("transform:run");

        context.stop();
        context.start();

        assertThat(health().getState()).isEqualTo(HealthCheck.State.UP);
    }

    private void assertDown(String words) {
        HealthCheck.Result result = health();
        assertThat(result.getState()).isEqualTo(HealthCheck.State.DOWN);
        assertThat(result.getMessage().orElseThrow()).contains(words);
    }
}
