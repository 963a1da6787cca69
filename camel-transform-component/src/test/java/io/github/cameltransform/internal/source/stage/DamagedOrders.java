package io.github.cameltransform.internal.source.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.Recipes;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** Orders of which some are damaged, written in one format, beside what must become of each. */
final class DamagedOrders {
    static final Map<String, Object> TYPES =
            Map.of("qty", "integer", "price", "decimal(9,2)", "day", Map.of("type", "date", "format", "%d.%m.%Y"));
    private static final List<String> NAMES = List.of("id", "qty", "price", "day", "note");
    private static final List<List<String>> BAD = List.of(
            List.of("viele", "1,5", "9223372036854775808", "0x1F", "1_000", "1e3"),
            List.of("1,005", "1.5", "12345678,9", "€ 3", "1,2,3"),
            List.of("31.02.2024", "01.03.24", "epoch", "2024-03-01", "1.3.2024 x"));

    enum Kind {
        CSV,
        CSV_GZIP,
        CSV_WITH_TITLE,
        FIXED,
        JSON,
        JSON_CARRIED,
        NDJSON,
        XML,
        XLSX,
        PARQUET,
        JAVA
    }

    /** The id, line, quantity, price and day of each good row. */
    final List<List<Object>> good = new ArrayList<>();
    /** The line, column, value and problem of each fault, in the order of a problems table; then its row. */
    final List<List<Object>> problems = new ArrayList<>();

    private final Kind kind;
    private final Random random;
    private final String lineEnd;
    private final StringBuilder text = new StringBuilder();
    private final List<Map<String, String>> maps = new ArrayList<>();
    private long line = 1;

    DamagedOrders(Kind kind, int rows, double damage, Random random) {
        this.kind = kind;
        this.random = random;
        this.lineEnd = random.nextBoolean() ? "\n" : "\r\n";
        write(
                switch (kind) {
                    case CSV, CSV_GZIP, XLSX -> String.join(";", NAMES) + lineEnd;
                    case CSV_WITH_TITLE -> "Orders" + lineEnd + lineEnd + String.join(";", NAMES) + lineEnd;
                    case JSON -> "[" + lineEnd;
                    case JSON_CARRIED -> "{\"rows\": [" + lineEnd;
                    case XML -> lineEnd + "<?xml version=\"1.0\"?><orders>" + lineEnd;
                    default -> "";
                });
        for (int i = 0; i < rows; i++) {
            add(i, damage, i == rows - 1);
        }
        write(
                switch (kind) {
                    case JSON -> "]";
                    case JSON_CARRIED -> "], \"sender\": \"north\"}";
                    case XML -> "</orders>";
                    default -> "";
                });
    }

    Map<String, Object> source() {
        Map<String, Object> source = new HashMap<>(Map.of(
                "name",
                "t",
                "types",
                TYPES,
                "line_column",
                "at",
                "on_bad_row",
                "reject",
                "csv",
                Map.of("decimal_separator", ",")));
        source.putAll(
                switch (kind) {
                    case FIXED ->
                        Map.of(
                                "format",
                                "fixed",
                                "fixed",
                                Map.of(
                                        "columns",
                                        Map.of("id", "1-20", "qty", "21-40", "price", "41-60", "day", "61-80")));
                    case JSON_CARRIED ->
                        Map.of(
                                "format",
                                "json",
                                "json",
                                Map.of(
                                        "records",
                                        "$.rows[*]",
                                        "carry",
                                        Map.of("sender", "$.sender", "again", "$.rows[*].id")));
                    case JSON, NDJSON, XML, XLSX, PARQUET -> Map.of("format", Names.key(kind.name()));
                    default -> Map.of();
                });
        return source;
    }

    SourceData data() throws IOException {
        return switch (kind) {
            case JAVA -> SourceData.rows(maps);
            case XLSX, PARQUET ->
                SourceData.bytes(
                        Recipes.bytes(Recipes.select("select * from t", String.join(":string ", NAMES) + ":string")
                                .source("t")
                                .run(RunOptions.defaults()
                                        .withData(SourceData.rows(maps))
                                        .withFormat(TableFormat.valueOf(kind.name())))));
            case CSV_GZIP -> {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream out = new GZIPOutputStream(packed)) {
                    out.write(text.toString().getBytes(UTF_8));
                }
                yield SourceData.bytes(packed.toByteArray());
            }
            default -> SourceData.bytes(text.toString().getBytes(UTF_8));
        };
    }

    private void add(int number, double damage, boolean isLast) {
        long qty = random.nextLong() >> random.nextInt(64);
        BigDecimal price = BigDecimal.valueOf(random.nextInt(2_000_000) - 1000, 2);
        LocalDate day = LocalDate.ofEpochDay(random.nextInt(30_000));
        boolean lacksDay = random.nextInt(9) == 0;
        boolean hasBreaks = damage > 0 && kind != Kind.FIXED && random.nextInt(20) == 0;
        Map<String, String> cells = new LinkedHashMap<>();
        cells.put("id", "o%07d".formatted(number));
        cells.put("qty", Long.toString(qty));
        cells.put("price", price.toPlainString().replace('.', ','));
        cells.put(
                "day",
                lacksDay
                        ? ""
                        : day.format(DateTimeFormatter.ofPattern(random.nextBoolean() ? "d.M.uuuu" : "dd.MM.uuuu")));
        cells.put("note", hasBreaks ? "a \"b\";" + lineEnd + "ü\nc" : "é 😀 " + "x".repeat(random.nextInt(80)));
        List<Integer> damaged = new ArrayList<>();
        // In the order of the columns' names.
        for (int column : List.of(3, 2, 1)) {
            if (random.nextDouble() < damage) {
                cells.put(NAMES.get(column), pick(BAD.get(column - 1)));
                damaged.add(column);
            }
        }
        String row = spelled(cells);
        boolean isCsv = kind.name().startsWith("CSV");
        if ((isCsv || kind == Kind.NDJSON) && number > 0 && random.nextDouble() < damage / 2) {
            row = isCsv
                    ? pick(List.of(row + ";more", row + ";", cells.get("id") + ";1"))
                    : row.substring(0, 1 + random.nextInt(20));
            problems.add(Arrays.asList(line, null, null, isCsv ? "cell_count" : "syntax", row));
        } else if (damaged.isEmpty()) {
            good.add(Arrays.asList(cells.get("id"), line, qty, price, lacksDay ? null : day));
        } else {
            for (int column : damaged) {
                problems.add(List.of(line, NAMES.get(column), cells.get(NAMES.get(column)), "type", row));
            }
        }
        maps.add(cells);
        if (kind == Kind.XLSX || kind == Kind.PARQUET || kind == Kind.JAVA) {
            line++;
        } else {
            write(row + (kind.name().startsWith("JSON") && !isLast ? "," : "") + lineEnd);
            write(random.nextDouble() < damage / 4 ? (isCsv ? pick(List.of("", ";;;;", "  ")) : "") + lineEnd : "");
        }
    }

    private String spelled(Map<String, String> cells) {
        return switch (kind) {
            case CSV, CSV_GZIP, CSV_WITH_TITLE ->
                cells.values().stream()
                        .map(cell -> cell.contains("\n") || random.nextInt(9) == 0
                                ? '"' + cell.replace("\"", "\"\"") + '"'
                                : cell)
                        .collect(joining(";"));
            case FIXED -> cells.values().stream().map("%-20s"::formatted).collect(joining());
            case JSON, JSON_CARRIED -> Json.text(cells).replace(",\"price\"", "," + lineEnd + "  \"price\"");
            case XML ->
                cells.entrySet().stream()
                        .map(cell -> "<%1$s>%2$s</%1$s>".formatted(cell.getKey(), cell.getValue()))
                        .collect(joining(" ", "<order>", "</order>"));
            // A sheet stores no empty cell.
            case XLSX -> Json.text(cells).replace("\"day\":\"\",", "");
            default -> Json.text(cells);
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void write(String part) {
        text.append(part);
        line += part.chars().filter(c -> c == '\n').count();
    }
}
