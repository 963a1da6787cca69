package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.RetryableTransformException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.component.file.GenericFileOperationFailedException;
import org.junit.jupiter.api.Test;

/** The routes of docs/recording.md, which save each recording and run from there. */
class SavedRecordingsTest extends RouteFixture {
    private final AtomicInteger failures = new AtomicInteger();

    @Test
    void aGracefulStopSavesTheFinishedRecordingAndTheOpenOne() throws Exception {
        saveGroupsOfTwo();
        template.sendBody("direct:in", "a");
        template.sendBody("direct:in", "b");
        template.sendBody("direct:in", "c");

        context.stop();

        assertThat(directory.resolve("recordings").toFile().listFiles())
                .extracting(file -> Files.readAllLines(file.toPath()).size())
                .containsExactlyInAnyOrder(2, 1);
    }

    @Test
    void aRecordingSurvivesAFailedSaveAndThenARetryableError() throws Exception {
        Path noRecordings = write("recordings", "");
        Path noTables = write("tables", "");
        saveGroupsOfTwo();
        template.sendBody("direct:in", "a");
        template.sendBody("direct:in", "b");
        removeAfterAFailure(noRecordings);
        String run = running(recipe("{name: events, kind: stream}", "select message from events", "message string"));
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.isDirectory(noRecordings));
        failures.set(0);

        routes(r -> {
            r.onException(RetryableTransformException.class)
                    .onExceptionOccurred(exchange -> failures.incrementAndGet());
            r.from(polling("recordings") + "&move=done")
                    .to(run + "&throwExceptionOnFailure=false&publishTo=" + noTables)
                    .to("seda:out");
        });
        removeAfterAFailure(noTables);

        assertThat(received().getMessage().getBody(String.class)).isEqualTo("message\na\nb\n");
    }

    private void removeAfterAFailure(Path obstacle) throws Exception {
        await().atMost(Duration.ofMinutes(1)).until(() -> failures.get() > 0);
        Files.delete(obstacle);
    }

    private void saveGroupsOfTwo() throws Exception {
        routes(r -> {
            r.onException(GenericFileOperationFailedException.class)
                    .maximumRedeliveries(-1)
                    .redeliveryDelay(20)
                    .onExceptionOccurred(exchange -> failures.incrementAndGet());
            r.from("direct:in")
                    .aggregate(r.constant("all"), new StreamRecorder())
                    .completionSize(2)
                    .forceCompletionOnStop()
                    .to("file:" + directory.resolve("recordings") + "?fileName=${exchangeId}.ndjson&tempPrefix=.");
        });
    }
}
