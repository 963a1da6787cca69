package io.github.cameltransform.starter.manual;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives a test's parameter the text of a snippet of the manual, which then counts as tested. */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(From.Resolver.class)
public @interface From {
    String page();

    /** Words that no other snippet of the page has. */
    String holding();

    final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
            return parameter.isAnnotated(From.class);
        }

        @Override
        public String resolveParameter(ParameterContext parameter, ExtensionContext test) {
            From from = parameter.findAnnotation(From.class).orElseThrow();
            return Manual.snippet(from.page(), from.holding()).text();
        }
    }
}
