package io.github.cameltransform;

import static io.github.cameltransform.ContinuousScript.WRITES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cameltransform.api.SourceData;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Inserters on several threads lose nothing, and a transform created among them has no gap and no overlap. */
class ConcurrentInsertTest extends ProjectFixture {
    private static final int THREADS = 4;
    private static final int BATCH = 10;
    private static final int LATE_TRANSFORMS = 3;

    private final AtomicLong batches = new AtomicLong();
    private final AtomicBoolean stop = new AtomicBoolean();

    @Test
    void everyRowReachesEveryTargetOnce() throws Exception {
        execute("CREATE TABLE events (k Int64, v Int64)");
        createCopy(0);
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<?>> inserters = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                inserters.add(threads.submit(this::insertUntilStopped));
            }
            for (int copy = 1; copy <= LATE_TRANSFORMS; copy++) {
                awaitMoreBatches(inserters);
                createCopy(copy);
            }
            awaitMoreBatches(inserters);
            stop.set(true);
            for (Future<?> inserter : inserters) {
                inserter.get(1, TimeUnit.MINUTES);
            }
        } finally {
            stop.set(true);
            threads.shutdown();
        }

        long count = batches.get() * BATCH;
        String whole = count + "," + count + "," + count * (count - 1);
        String digest = "SELECT count(*) AS n, count(DISTINCT k) AS keys, sum(v)::BIGINT AS total FROM ";
        assertThat(rows(digest + "events")).isEqualTo(whole);
        for (int copy = 0; copy <= LATE_TRANSFORMS; copy++) {
            assertThat(rows(digest + "copy" + copy)).isEqualTo(whole);
        }
        // A row written twice would not show in a keyed table, but does in the lag of a paused reader of it.
        assertThat(rows("SELECT DISTINCT lag FROM system.transforms WHERE state = 'paused'"))
                .isEqualTo(String.valueOf(count));
    }

    private void createCopy(int number) {
        execute("""
                CREATE TABLE copy# (k Int64, v Int64, PRIMARY KEY (k));
                CREATE TABLE unused# (k Int64, v Int64, PRIMARY KEY (k));
                CREATE TRANSFORM counting# INTO unused# AS SELECT k, v FROM copy#;
                ALTER TRANSFORM counting# PAUSE;
                CREATE TRANSFORM copying# INTO copy# AS SELECT k, v FROM events
                """.replace("#", String.valueOf(number)));
    }

    private void insertUntilStopped() {
        while (!stop.get()) {
            long first = batches.getAndIncrement() * BATCH;
            List<Map<String, Long>> rows = LongStream.range(first, first + BATCH)
                    .mapToObj(k -> Map.of("k", k, "v", 2 * k))
                    .toList();
            engine.insert(database(), "events", SourceData.rows(rows), WRITES);
        }
    }

    private void awaitMoreBatches(List<Future<?>> inserters) {
        long enough = batches.get() + 2 * THREADS;
        await().atMost(Duration.ofMinutes(1))
                .until(() -> batches.get() >= enough || inserters.stream().anyMatch(Future::isDone));
    }

    private void execute(String statements) {
        engine.execute(database(), statements, WRITES);
    }
}
