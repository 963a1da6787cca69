package io.github.cameltransform.starter.spring;

import io.github.cameltransform.camel.TransformComponent;
import org.apache.camel.spi.ComponentCustomizer;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Sets {@code camel.component.transform.*} on the component, when Camel makes it. */
@AutoConfiguration
public final class TransformAutoConfiguration {
    @Bean
    static ComponentCustomizer transformComponentCustomizer(Environment environment) {
        ComponentProperties properties = new ComponentProperties(Binder.get(environment));
        return ComponentCustomizer.builder(TransformComponent.class)
                .withCondition((name, component) -> name.equals("transform") && properties.enabled())
                .build(properties::applyTo);
    }
}
