package io.github.cameltransform.camel;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** The endpoints whose store has lately been unavailable. */
final class StoreFaults {
    /** A worker that is not ready may be sent nothing, so it cannot depend on a success to become ready again. */
    static final Duration MEMORY = Duration.ofSeconds(30);

    private final LongSupplier nanoClock;
    private final Map<String, Fault> byEndpoint = new ConcurrentHashMap<>();

    private record Fault(TransformError error, long nanos) {}

    StoreFaults(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    void succeeded(String endpoint) {
        byEndpoint.remove(endpoint);
    }

    /** Any other error is the message's, and a lock that stayed taken is a backlog: neither is a fault of the store. */
    void failed(String endpoint, TransformError error) {
        if (error.code() == ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                && !error.reason().equals(Optional.of("LOCKED"))) {
            forgetOld();
            byEndpoint.put(endpoint, new Fault(error, nanoClock.getAsLong()));
        }
    }

    Optional<TransformError> latest() {
        forgetOld();
        return byEndpoint.values().stream()
                .max(Comparator.comparingLong(Fault::nanos))
                .map(Fault::error);
    }

    private void forgetOld() {
        long now = nanoClock.getAsLong();
        byEndpoint.values().removeIf(fault -> now - fault.nanos() > MEMORY.toNanos());
    }
}
