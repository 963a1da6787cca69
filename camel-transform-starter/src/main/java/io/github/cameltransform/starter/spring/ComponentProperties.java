package io.github.cameltransform.starter.spring;

import io.github.cameltransform.camel.TransformComponent;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.camel.support.PropertyBindingSupport;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/** Spring finds the values and the component's generated configurer sets them, so no option is named here. */
final class ComponentProperties {
    private static final String PREFIX = "camel.component.transform";
    private static final Pattern LIST_INDEX = Pattern.compile("\\.\\d+$");

    /** Every starter of Camel's takes these, and they are not options of its component. */
    private static final Pattern STARTER_KEY = Pattern.compile("enabled|customizer\\..+", Pattern.CASE_INSENSITIVE);

    private final Binder binder;

    ComponentProperties(Binder binder) {
        this.binder = binder;
    }

    /** As in Camel's own starters, the component's key overrides the one for all components. */
    boolean enabled() {
        return binder.bind(PREFIX + ".enabled", Boolean.class)
                .orElseGet(() ->
                        binder.bind("camel.component.enabled", Boolean.class).orElse(true));
    }

    /** Fails on an unknown option: a misspelt ceiling would otherwise be no ceiling. */
    void applyTo(TransformComponent component) {
        PropertyBindingSupport.build()
                .withConfigurer(component.getComponentPropertyConfigurer())
                .withReflection(false)
                .withIgnoreCase(true)
                .withMandatory(true)
                .bind(component.getCamelContext(), component, values());
    }

    // Keys come as each source spells them (max-rows, maxRows, max.rows), the source that wins first.
    private Map<String, Object> values() {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String key : binder.bind(PREFIX, Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of)
                .keySet()) {
            if (STARTER_KEY.matcher(key).matches()) {
                continue;
            }
            String option = LIST_INDEX.matcher(key).replaceFirst("").replaceAll("[._]", "-");
            ConfigurationPropertyName name = ConfigurationPropertyName.adapt(PREFIX + "." + option, '.');
            values.computeIfAbsent(
                    option.replace("-", "").toLowerCase(Locale.ROOT),
                    unused -> LIST_INDEX.matcher(key).find()
                            ? String.join(
                                    ",",
                                    binder.bind(name, Bindable.listOf(String.class))
                                            .get())
                            : binder.bind(name, Bindable.of(String.class)).get());
        }
        return values;
    }
}
