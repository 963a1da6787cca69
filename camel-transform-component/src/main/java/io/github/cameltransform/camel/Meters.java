package io.github.cameltransform.camel;

import io.github.cameltransform.api.TransformStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;

/** A component's Micrometer meters. Only it may name Micrometer, which is optional. */
final class Meters implements Outcomes.Listener {
    private final MeterRegistry registry;
    private final Tags tags;
    private final List<Gauge> gauges;
    private final MultiGauge lags;
    private final TransformComponent component;
    private final Map<Outcomes.Kind, Timer> timers = new ConcurrentHashMap<>();

    private Meters(TransformComponent component, String name) {
        CamelContext context = component.getCamelContext();
        this.registry = Objects.requireNonNullElse(
                context.getRegistry().findSingleByType(MeterRegistry.class), Metrics.globalRegistry);
        this.tags = Tags.of("camelContext", context.getName(), "component", name);
        this.gauges = List.of(
                gauge("camel.transform.runs.active", "The runs that have their turn", component::getActiveRuns),
                gauge("camel.transform.runs.waiting", "The runs that wait for a turn", component::getWaitingRuns));
        this.lags = MultiGauge.builder("camel.transform.lag")
                .description("The changes of a continuous transform's source that its target does not yet reflect")
                .tags(tags)
                .register(registry);
        this.component = component;
    }

    static Outcomes.Listener register(TransformComponent component, String name) {
        return new Meters(component, name);
    }

    @Override
    public void record(Outcomes.Kind kind, long nanos) {
        timers.computeIfAbsent(kind, this::timer).record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void record(TableCounts.Kind kind, TableCounts.Total more) {
        Tags own = tags.and("table", kind.table(), "outcome", kind.outcome());
        registry.counter("camel.transform.tables", own).increment((double) more.count());
        registry.counter("camel.transform.rejected", own).increment((double) more.rejected());
        registry.counter("camel.transform.problems", own).increment((double) more.problems());
    }

    @Override
    public synchronized void refresh() {
        lags.register(component.transforms().stream()
                .map(transform -> MultiGauge.Row.of(
                        Tags.of("database", transform.database().toString(), "transform", transform.name()),
                        () -> lagOf(transform)))
                .toList());
    }

    // A registry keeps the first gauge of a name, which would hide a restarted context's. Timers just count on.
    @Override
    public synchronized void close() {
        gauges.forEach(registry::remove);
        lags.register(List.of());
    }

    private long lagOf(TransformStatus earlier) {
        return component.transforms().stream()
                .filter(now ->
                        now.database().equals(earlier.database()) && now.name().equals(earlier.name()))
                .mapToLong(TransformStatus::lag)
                .sum();
    }

    private Gauge gauge(String name, String description, Supplier<Number> value) {
        return Gauge.builder(name, value).description(description).tags(tags).register(registry);
    }

    private Timer timer(Outcomes.Kind kind) {
        return Timer.builder("camel.transform.exchanges")
                .description("Exchanges, with their wait for a turn")
                .tags(tags.and("operation", kind.operation(), "outcome", kind.outcome()))
                .register(registry);
    }
}
