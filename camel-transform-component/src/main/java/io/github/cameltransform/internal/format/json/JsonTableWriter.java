package io.github.cameltransform.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.format.spi.ColumnCounts;
import io.github.cameltransform.internal.format.spi.TableWriter;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a table as a JSON object a line: in an array, or bare as NDJSON. */
public record JsonTableWriter(boolean inArray) implements TableWriter {
    @Override
    public Cells cells(boolean spreadsheetSafe) {
        return Cells.JSON_OBJECT;
    }

    @Override
    public String copyOptions(ArrayNode units) {
        return "format csv, header false, quote '', escape '', "
                + (inArray ? "prefix '[\n', new_line ',\n', suffix '\n]\n'" : "new_line '\n'");
    }

    /** JSON's null is spelled as NULL is. */
    @Override
    public boolean isLossless(List<? extends Column> columns, boolean spreadsheetSafe) {
        return columns.stream().noneMatch(column -> column.type() == ColumnType.JSON);
    }

    @Override
    public void count(Path copied, ColumnCounts counts, Sandbox sandbox, Workspace workspace) throws IOException {
        try (InputStream bytes = workspace.watched(Files.newInputStream(copied));
                JsonParser json = Json.MAPPER.createParser(bytes)) {
            int column = 0;
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.FIELD_NAME) {
                    counts.nulls[column] += json.nextToken() == JsonToken.VALUE_NULL ? 1 : 0;
                    counts.early[column] |=
                            counts.temporal[column] && json.getText().startsWith(ColumnCounts.EARLY_YEAR);
                    column = (column + 1) % counts.nulls.length;
                }
            }
        }
    }

    /** Both JSON formats have one row a line; the array adds a line at each end. No value may be nested. */
    @Override
    public Stream<List<@Nullable String>> readBack(InputStream bytes) {
        return new BufferedReader(new InputStreamReader(bytes, UTF_8))
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(JsonTableWriter::cellsOf);
    }

    private static List<@Nullable String> cellsOf(String line) {
        try (JsonParser json = Json.MAPPER.createParser(line)) {
            List<@Nullable String> cells = new ArrayList<>();
            json.nextToken();
            while (json.nextValue() != JsonToken.END_OBJECT) {
                cells.add(json.getValueAsString());
            }
            return cells;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
