package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Converter;
import org.jspecify.annotations.Nullable;

/** Lets a table, an error or a report go wherever Camel expects text, bytes or a list. Without these it would send {@code toString()}. */
@Converter(generateLoader = true)
final class TransformConverters {
    private TransformConverters() {}

    @Converter
    static InputStream toInputStream(Table table) {
        return table.openStream();
    }

    @Converter
    static byte[] toBytes(Table table) throws IOException {
        return table.openStream().readAllBytes();
    }

    @Converter
    static Reader toReader(Table table) {
        return new InputStreamReader(requireText(table).openStream(), table.charset());
    }

    @Converter
    static String toText(Table table) throws IOException {
        return new String(toBytes(requireText(table)), table.charset());
    }

    @Converter
    static List<Map<String, @Nullable Object>> toList(Table table) {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        table.forEach(rows::add);
        return rows;
    }

    @Converter
    static InputStream toInputStream(RunResult result) {
        return onlyTable(result).openStream();
    }

    @Converter
    static byte[] toBytes(RunResult result) throws IOException {
        return toBytes(onlyTable(result));
    }

    @Converter
    static String toText(TransformError error) {
        return error.toJson();
    }

    @Converter
    static byte[] toBytes(TransformError error) {
        return error.toJson().getBytes(UTF_8);
    }

    @Converter
    static InputStream toInputStream(TransformError error) {
        return new ByteArrayInputStream(toBytes(error));
    }

    @Converter
    static String toText(CheckReport report) {
        return report.toJson();
    }

    @Converter
    static byte[] toBytes(CheckReport report) {
        return report.toJson().getBytes(UTF_8);
    }

    @Converter
    static InputStream toInputStream(CheckReport report) {
        return new ByteArrayInputStream(toBytes(report));
    }

    @Converter
    static String toText(BuildReport report) {
        return report.toJson();
    }

    @Converter
    static byte[] toBytes(BuildReport report) {
        return report.toJson().getBytes(UTF_8);
    }

    @Converter
    static InputStream toInputStream(BuildReport report) {
        return new ByteArrayInputStream(toBytes(report));
    }

    private static Table onlyTable(RunResult result) {
        return result.single()
                .orElseThrow(
                        () -> new IllegalArgumentException("The body is " + ExchangeData.notOneTable(result) + "."));
    }

    private static Table requireText(Table table) {
        if (!table.format().isText()) {
            throw new IllegalArgumentException(
                    "A " + table.format().id() + " table is not text. Send it as bytes, or choose a text format.");
        }
        return table;
    }
}
