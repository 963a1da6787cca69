package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.support.Json;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;

/**
 * What decides how a source's bytes are read, apart from the recipe. A record keeps it, so that a replay reads the same
 * bytes in the same way whatever their file is called.
 *
 * @param decoded whether XML came as text, so that the encoding which it declares is no longer that of its bytes
 */
public record ReadAs(InputFormat format, Charset charset, boolean namedTsv, boolean decoded) {
    public ReadAs(InputFormat format, Charset charset, boolean namedTsv) {
        this(format, charset, namedTsv, false);
    }

    /** For text that is decoded already, which is stored as UTF-8. */
    public ReadAs ofText() {
        return new ReadAs(format, StandardCharsets.UTF_8, namedTsv, format == InputFormat.XML);
    }

    /** Nothing, for a collection or Java rows. Throws {@link IllegalArgumentException} for a name that is unknown. */
    public static Optional<ReadAs> of(JsonNode json) {
        return Optional.of(json)
                .filter(readAs -> readAs.has("encoding"))
                .map(readAs -> new ReadAs(
                        InputFormat.valueOf(readAs.path("format").asText().toUpperCase(Locale.ROOT)),
                        Charset.forName(readAs.path("encoding").asText()),
                        readAs.path("named_tsv").asBoolean(),
                        readAs.path("decoded").asBoolean()));
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("format", format.id())
                .put("encoding", charset.name())
                .put("named_tsv", namedTsv);
        return decoded ? json.put("decoded", true) : json;
    }
}
