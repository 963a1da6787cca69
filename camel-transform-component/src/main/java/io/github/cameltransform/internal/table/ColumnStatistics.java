package io.github.cameltransform.internal.table;

import static io.github.cameltransform.internal.support.Quote.literal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a column's written values show. Scanning the bytes costs far less than another pass through the steps.
 *
 * @param hasYearBefore100 the usual sign that a year of two digits was cast
 */
public record ColumnStatistics(long nullCount, boolean hasYearBefore100) {
    public List<String> warnings(DeclaredColumn column, long rowCount) {
        if (rowCount > 0 && nullCount == rowCount) {
            return List.of("column " + column.name() + " is NULL in every row");
        }
        return hasYearBefore100
                ? List.of("column " + column.name()
                        + " has a year before 100. If the data has years of two digits, read them"
                        + " with strptime and %y, as in strptime(day, '%y-%m-%d')")
                : List.of();
    }

    static List<ColumnStatistics> of(
            Path file, TableFormat format, List<DeclaredColumn> columns, Sandbox sandbox, Workspace workspace)
            throws IOException {
        Scan scan = new Scan(columns);
        try (InputStream bytes = workspace.watched(Files.newInputStream(file))) {
            switch (format) {
                case CSV -> scan.csv(bytes);
                case JSON, NDJSON -> scan.json(bytes);
                case PARQUET -> scan.parquet(file, sandbox);
                case XLSX -> throw new IllegalArgumentException("a workbook is written by way of Parquet");
            }
        }
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new ColumnStatistics(scan.nulls[i], scan.early[i]))
                .toList();
    }

    private static final class Scan {
        private static final String EARLY_YEAR = "00";

        private final boolean[] temporal;
        private final long[] nulls;
        private final boolean[] early;

        Scan(List<DeclaredColumn> columns) {
            temporal = new boolean[columns.size()];
            nulls = new long[columns.size()];
            early = new boolean[columns.size()];
            for (int i = 0; i < temporal.length; i++) {
                ColumnType type = columns.get(i).type();
                temporal[i] = type == ColumnType.DATE || type == ColumnType.TIMESTAMP;
            }
        }

        // NULL is the only cell without bytes; the header has none such.
        void csv(InputStream bytes) throws IOException {
            byte[] buffer = new byte[64 << 10];
            // The first two bytes of a cell that began in the last buffer.
            byte[] start = new byte[2];
            boolean quoted = false;
            boolean header = true;
            long cellStart = 0;
            int column = 0;
            for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                for (long i = Math.max(cellStart, 0); i < Math.min(cellStart + 2, count); i++) {
                    start[(int) (i - cellStart)] = buffer[(int) i];
                }
                for (int i = 0; i < count; i++) {
                    byte b = buffer[i];
                    if (b > ',') {
                        continue;
                    }
                    if (b == '"') {
                        quoted = !quoted;
                    } else if (!quoted && (b == ',' || b == '\n')) {
                        if (i == cellStart) {
                            nulls[column]++;
                        } else if (temporal[column] && !header) {
                            early[column] |= cellStart < 0 ? isEarly(start, 0) : isEarly(buffer, (int) cellStart);
                        }
                        header &= b == ',';
                        column = b == ',' ? column + 1 : 0;
                        cellStart = i + 1L;
                    }
                }
                if (cellStart >= 0) {
                    System.arraycopy(buffer, (int) cellStart, start, 0, (int) Math.min(2, count - cellStart));
                }
                cellStart -= count;
            }
        }

        private static boolean isEarly(byte[] bytes, int at) {
            return bytes[at] == '0' && bytes[at + 1] == '0';
        }

        void json(InputStream bytes) throws IOException {
            try (JsonParser json = Json.MAPPER.createParser(bytes)) {
                int column = 0;
                for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                    if (token == JsonToken.FIELD_NAME) {
                        nulls[column] += json.nextToken() == JsonToken.VALUE_NULL ? 1 : 0;
                        early[column] |= temporal[column] && json.getText().startsWith(EARLY_YEAR);
                        column = (column + 1) % nulls.length;
                    }
                }
            }
        }

        void parquet(Path file, Sandbox sandbox) {
            for (List<String> row :
                    sandbox.query("select column_id, sum(stats_null_count), bool_or(starts_with(stats_min_value, "
                            + literal(EARLY_YEAR) + ")) from parquet_metadata(" + literal(file) + ") group by all")) {
                int column = Integer.parseInt(row.get(0));
                nulls[column] = Long.parseLong(row.get(1));
                early[column] = temporal[column] && Boolean.parseBoolean(row.get(2));
            }
        }
    }
}
