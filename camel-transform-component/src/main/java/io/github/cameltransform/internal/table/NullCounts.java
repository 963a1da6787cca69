package io.github.cameltransform.internal.table;

import static io.github.cameltransform.internal.support.Quote.literal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Counts each column's NULLs in the written bytes, which costs far less than another pass through the steps. */
final class NullCounts {
    private NullCounts() {}

    static List<Long> of(Path file, TableFormat format, int width, Sandbox sandbox, Workspace workspace)
            throws IOException {
        long[] counts = new long[width];
        try (InputStream bytes = workspace.watched(Files.newInputStream(file))) {
            switch (format) {
                case CSV -> inCsv(bytes, counts);
                case JSON, NDJSON -> inJson(bytes, counts);
                case PARQUET -> inParquet(file, sandbox, counts);
                case XLSX -> throw new IllegalArgumentException("a workbook is written by way of Parquet");
            }
        }
        return Arrays.stream(counts).boxed().toList();
    }

    // NULL is the only cell without bytes; the header has none such.
    private static void inCsv(InputStream bytes, long[] counts) throws IOException {
        byte[] buffer = new byte[64 << 10];
        boolean quoted = false;
        int cellStart = 0;
        int column = 0;
        for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
            for (int i = 0; i < count; i++) {
                byte b = buffer[i];
                if (b > ',') {
                    continue;
                }
                if (b == '"') {
                    quoted = !quoted;
                } else if (!quoted && (b == ',' || b == '\n')) {
                    counts[column] += i == cellStart ? 1 : 0;
                    column = b == ',' ? column + 1 : 0;
                    cellStart = i + 1;
                }
            }
            cellStart = cellStart == count ? 0 : -1;
        }
    }

    private static void inJson(InputStream bytes, long[] counts) throws IOException {
        try (JsonParser json = Json.MAPPER.createParser(bytes)) {
            int column = 0;
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.FIELD_NAME) {
                    counts[column] += json.nextToken() == JsonToken.VALUE_NULL ? 1 : 0;

                    column = (column + 1) % counts.length;
                }
            }
        }
    }

    private static void inParquet(Path file, Sandbox sandbox, long[] counts) {
        for (List<String> row : sandbox.query(
                "select column_id, sum(stats_null_count) from parquet_metadata(" + literal(file) + ") group by all")) {
            counts[Integer.parseInt(row.get(0))] = Long.parseLong(row.get(1));
        }
    }
}
