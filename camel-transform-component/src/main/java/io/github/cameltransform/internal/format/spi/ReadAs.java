package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.support.Json;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Optional;

/**
 * What decides how a source's bytes are read, apart from the recipe. A record keeps it, so that a replay reads the same
 * bytes in the same way whatever their file is called.
 */
public record ReadAs(InputFormat format, Charset charset, boolean namedTsv) {

    /** Nothing, for a collection or Java rows. Throws {@link IllegalArgumentException} for a name that is unknown. */
    public static Optional<ReadAs> of(JsonNode json) {
        return Optional.of(json)
                .filter(readAs -> readAs.has("encoding"))
                .map(readAs -> new ReadAs(
                        InputFormat.valueOf(readAs.path("format").asText().toUpperCase(Locale.ROOT)),
                        Charset.forName(readAs.path("encoding").asText()),
                        readAs.path("named_tsv").asBoolean()));
    }

    public ObjectNode toJson() {
        return Json.object()
                .put("format", format.id())
                .put("encoding", charset.name())
                .put("named_tsv", namedTsv);
    }
}
