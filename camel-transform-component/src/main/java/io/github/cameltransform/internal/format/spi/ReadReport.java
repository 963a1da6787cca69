package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.csv.CsvDialect;
import io.github.cameltransform.internal.format.csv.CsvOptions;
import io.github.cameltransform.internal.format.lines.TotalsRow;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a reader decided about a file that the recipe did not state.
 *
 * @param dialect for the run record
 */
public record ReadReport(ObjectNode dialect, List<String> warnings, Optional<Character> delimiter) {
    public static ReadReport nothing() {
        return new ReadReport(Json.object(), List.of(), Optional.empty());
    }

    public static ReadReport of(TextFile file, CsvDialect dialect, CsvOptions options) throws IOException {
        List<String> warnings = Stream.of(
                        dialect.header().warning(), dialect.paddingWarning(), TotalsRow.warningFor(file))
                .flatMap(Optional::stream)
                .toList();
        return new ReadReport(dialect.toJson(options, file.charset()), warnings, Optional.of(dialect.delimiter()));
    }

    public ObjectNode dialectOf(InputFormat format) {
        return Json.object().put("format", format.id()).setAll(dialect);
    }
}
