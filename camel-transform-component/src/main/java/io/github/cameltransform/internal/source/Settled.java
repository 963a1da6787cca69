package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.recipe.CsvOptions;
import io.github.cameltransform.internal.support.Json;
import java.nio.charset.Charset;
import java.util.Optional;

/**
 * What a reader decided about a file that the recipe did not state.
 *
 * @param dialect for the run record
 */
record Settled(ObjectNode dialect, Optional<String> warning, Optional<Character> delimiter) {
    static Settled nothing() {
        return new Settled(Json.object(), Optional.empty(), Optional.empty());
    }

    static Settled of(CsvDialect dialect, CsvOptions options, Charset charset) {
        return new Settled(
                dialect.toJson(options, charset), dialect.header().warning(), Optional.of(dialect.delimiter()));
    }

    ObjectNode dialectOf(InputFormat format) {
        return Json.object().put("format", format.id()).setAll(dialect);
    }
}
