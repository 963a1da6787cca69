package io.github.cameltransform.internal.format;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import java.util.Locale;
import java.util.Optional;

/** The format that a file name or a content type stands for. */
public final class Formats {
    private Formats() {}

    public static InputFormat of(SourceData data, RunOptions options) {
        return options.inputFormat().orElseGet(() -> of(data));
    }

    public static InputFormat of(SourceData data) {
        return data.fileName()
                .flatMap(Formats::ofFileName)
                .or(() -> data.contentType().flatMap(Formats::ofContentType))
                .orElse(InputFormat.CSV);
    }

    /** In lower case, and not counting {@code .gz}. */
    public static String extension(String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    }

    private static Optional<InputFormat> ofFileName(String fileName) {
        return switch (extension(fileName)) {
            case "csv", "tsv", "txt" -> Optional.of(InputFormat.CSV);
            case "json" -> Optional.of(InputFormat.JSON);
            case "ndjson", "jsonl" -> Optional.of(InputFormat.NDJSON);
            case "parquet" -> Optional.of(InputFormat.PARQUET);
            case "xlsx", "xlsm", "xls" -> Optional.of(InputFormat.XLSX);
            default -> Optional.empty();
        };
    }

    private static Optional<InputFormat> ofContentType(String contentType) {
        String type =
                contentType.toLowerCase(Locale.ROOT).replaceFirst(";.*", "").strip();
        if (type.matches("application/(x-)?(ndjson|jsonl|jsonlines)")) {
            return Optional.of(InputFormat.NDJSON);
        }
        if (type.matches(".*[/+]json")) {
            return Optional.of(InputFormat.JSON);
        }
        if (type.endsWith("parquet")) {
            return Optional.of(InputFormat.PARQUET);
        }
        return type.endsWith("spreadsheetml.sheet") ? Optional.of(InputFormat.XLSX) : Optional.empty();
    }
}
