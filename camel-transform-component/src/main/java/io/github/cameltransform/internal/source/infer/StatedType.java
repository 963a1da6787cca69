package io.github.cameltransform.internal.source.infer;

import io.github.cameltransform.internal.support.Names;
import java.util.Optional;

/** A column's entry in a source's {@code types}. */
public record StatedType(String name, Optional<String> format) {
    static StatedType named(String name) {
        return new StatedType(name, Optional.empty());
    }

    static StatedType ofNumber(String engineType) {
        return named(engineType.equals("BIGINT") ? "integer" : Names.key(engineType));
    }

    static StatedType date(String format) {
        return new StatedType("date", Optional.of(format));
    }
}
