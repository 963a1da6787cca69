package io.github.cameltransform.internal.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.support.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Times the phases of one run, for its record. */
public final class Stopwatch {
    private final Instant startedAt = Instant.now();
    private final long start = System.nanoTime();
    private final Map<String, Long> millis = new LinkedHashMap<>();

    public <T> T time(String phase, Supplier<T> work) {
        long before = System.nanoTime();
        T result = work.get();
        millis.merge(phase + "_ms", millisSince(before), Long::sum);
        return result;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object().put("started_at", startedAt.toString());
        millis.forEach(json::put);
        return json.put("total_ms", millisSince(start));
    }

    private static long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
