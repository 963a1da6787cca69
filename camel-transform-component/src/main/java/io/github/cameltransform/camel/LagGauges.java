package io.github.cameltransform.camel;

import io.github.cameltransform.api.TransformStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A gauge of lag for each continuous transform, for as long as it exists. */
final class LagGauges {
    private final MeterRegistry registry;
    private final Tags tags;
    private final Supplier<List<TransformStatus>> transforms;
    private final Map<Key, Gauge> gauges = new HashMap<>();

    private record Key(Path database, String name) {
        static Key of(TransformStatus transform) {
            return new Key(transform.database(), transform.name());
        }
    }

    LagGauges(MeterRegistry registry, Tags tags, Supplier<List<TransformStatus>> transforms) {
        this.registry = registry;
        this.tags = tags;
        this.transforms = transforms;
    }

    synchronized void refresh() {
        keepOnly(transforms.get().stream().map(Key::of).collect(Collectors.toSet()));
    }

    synchronized void close() {
        keepOnly(Set.of());
    }

    private void keepOnly(Set<Key> current) {
        gauges.forEach((key, gauge) -> {
            if (!current.contains(key)) {
                registry.remove(gauge);
            }
        });
        gauges.keySet().retainAll(current);
        current.forEach(key -> gauges.computeIfAbsent(key, this::register));
    }

    private Gauge register(Key key) {
        return Gauge.builder("camel.transform.lag", () -> lag(key))
                .description("The changes of a continuous transform's source that its target does not yet reflect")
                .tags(tags.and("database", key.database().toString(), "transform", key.name()))
                .register(registry);
    }

    private long lag(Key key) {
        return transforms.get().stream()
                .filter(transform -> Key.of(transform).equals(key))
                .mapToLong(TransformStatus::lag)
                .sum();
    }
}
