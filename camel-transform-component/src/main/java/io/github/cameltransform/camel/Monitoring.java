package io.github.cameltransform.camel;

import java.util.Optional;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.jspecify.annotations.Nullable;

/** Shows a component to Camel's health registry and to Micrometer, where they are present. Camel sees to JMX. */
final class Monitoring {
    private final TransformComponent component;
    private @Nullable HealthCheck check;

    Monitoring(TransformComponent component) {
        this.component = component;
    }

    /** Does nothing if it is attached already. */
    synchronized void attach(String name) {
        if (check != null) {
            return;
        }
        HealthCheck own = new TransformHealthCheck(component, name);
        check = own;
        healthRegistry().ifPresent(registry -> {
            // That of a component which this one has replaced would stay DOWN for good.
            registry.getCheck(own.getId()).ifPresent(registry::unregister);
            registry.register(own);
        });
        if (hasMicrometer()) {
            component.outcomes().reportTo(Meters.register(component, name));
        }
    }

    synchronized void detach() {
        HealthCheck own = check;
        if (own != null) {
            healthRegistry().ifPresent(registry -> registry.unregister(own));
            component.outcomes().reportTo(Outcomes.Listener.NONE);
            check = null;
        }
    }

    private Optional<HealthCheckRegistry> healthRegistry() {
        return Optional.ofNullable(HealthCheckRegistry.get(component.getCamelContext()));
    }

    private static boolean hasMicrometer() {
        try {
            Class.forName("io.micrometer.core.instrument.MeterRegistry", false, Monitoring.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
