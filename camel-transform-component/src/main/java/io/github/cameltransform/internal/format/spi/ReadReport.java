package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.support.Json;
import java.util.List;

/**
 * What a reader decided about a file that the recipe did not state.
 *
 * @param dialect for the run record
 */
public record ReadReport(ObjectNode dialect, List<String> warnings) {
    public static ReadReport nothing() {
        return new ReadReport(Json.object(), List.of());
    }

    public ObjectNode dialectOf(InputFormat format) {
        return Json.object().put("format", format.id()).setAll(dialect);
    }
}
