package io.github.cameltransform.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import de.siegmar.fastcsv.reader.CsvReader;
import io.github.cameltransform.internal.support.CsvCollector;
import io.github.cameltransform.internal.support.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads our own text formats back into cells, a row at a time. A null cell is NULL. */
final class WrittenCells {
    private WrittenCells() {}

    static Stream<List<@Nullable String>> ofCsv(InputStream bytes) {
        return CsvReader.builder()
                .skipEmptyLines(false)
                .maxBufferSize(Integer.MAX_VALUE - 8)
                .build(new CsvCells(), new InputStreamReader(bytes, UTF_8))
                .stream()
                .skip(1);
    }

    /** Both JSON formats have one row a line; the array adds a line at each end. No value may be nested. */
    static Stream<List<@Nullable String>> ofJson(InputStream bytes) {
        return new BufferedReader(new InputStreamReader(bytes, UTF_8))
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(WrittenCells::cells);
    }

    private static List<@Nullable String> cells(String line) {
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

    private static final class CsvCells extends CsvCollector<String, List<@Nullable String>> {
        @Override
        protected @Nullable String cell(String text, boolean quoted) {
            return text.isEmpty() && !quoted ? null : text;
        }

        @Override
        protected List<@Nullable String> row(List<@Nullable String> cells) {
            return cells;
        }
    }
}
