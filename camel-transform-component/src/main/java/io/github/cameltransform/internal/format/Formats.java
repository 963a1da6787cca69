package io.github.cameltransform.internal.format;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.format.csv.CsvFormat;
import io.github.cameltransform.internal.format.csv.CsvOptions;
import io.github.cameltransform.internal.format.csv.CsvTableWriter;
import io.github.cameltransform.internal.format.csv.SpelledCsvWriter;
import io.github.cameltransform.internal.format.fixed.FixedFormat;
import io.github.cameltransform.internal.format.json.JsonFormat;
import io.github.cameltransform.internal.format.json.JsonTableWriter;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.OtherFormats;
import io.github.cameltransform.internal.format.parquet.ParquetFormat;
import io.github.cameltransform.internal.format.parquet.ParquetTableWriter;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.CsvSpelling;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.SourceFormat;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.format.spi.TableWriter;
import io.github.cameltransform.internal.format.xlsx.XlsxFormat;
import io.github.cameltransform.internal.format.xlsx.XlsxWriter;
import io.github.cameltransform.internal.format.xml.XmlFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry of formats. Each is a package below this one, and nothing else tells them apart. */
public final class Formats {
    private Formats() {}

    public static SourceFormat reader(InputFormat format) {
        return switch (format) {
            case CSV -> new CsvFormat();
            case FIXED -> new FixedFormat();
            case JSON, NDJSON -> new JsonFormat(format);
            case PARQUET -> new ParquetFormat();
            case XLSX -> new XlsxFormat();
            case XML -> new XmlFormat();
        };
    }

    public static TableWriter writer(TableFormat format) {
        return switch (format) {
            case CSV -> new CsvTableWriter();
            case JSON, NDJSON -> new JsonTableWriter(format == TableFormat.JSON);
            case PARQUET -> new ParquetTableWriter();
            case XLSX -> new XlsxWriter();
        };
    }

    public static TableWriter writer(TableFormat format, Optional<CsvSpelling> spelling) {
        return format == TableFormat.CSV && spelling.isPresent()
                ? new SpelledCsvWriter(spelling.get())
                : writer(format);
    }

    public static Stream<SourceFormat> readers() {
        return Stream.of(InputFormat.values()).map(Formats::reader);
    }

    /** By the names of a source's members. */
    public static Map<String, FormatOptions.Reader> optionsReaders() {
        Map<String, FormatOptions.Reader> readers = new LinkedHashMap<>();
        for (InputFormat format : InputFormat.values()) {
            reader(format).optionsReader().ifPresent(reader -> readers.put(format.id(), reader));
        }
        return readers;
    }

    public static InputFormat of(SourceData data, RunOptions options) {
        return options.inputFormat().orElseGet(() -> of(data));
    }

    public static InputFormat of(SourceData data) {
        return named(data).orElse(InputFormat.CSV);
    }

    /** As {@link #of(SourceData)}, but a name is not enough to make data XML: other text is often saved under one. Data that is CSV only by default is refused if it is plainly something else. */
    public static InputFormat of(SourceData data, StoredFile bytes, FormatOptions options) {
        InputFormat format = apparent(data, bytes, options);
        boolean saysCsv = named(data).equals(Optional.of(InputFormat.CSV))
                || options.find(CsvOptions.class).isPresent();
        if (format == InputFormat.CSV && !saysCsv) {
            OtherFormats.refuseAsCsv(bytes);
        }
        return format;
    }

    private static InputFormat apparent(SourceData data, StoredFile bytes, FormatOptions options) {
        Optional<InputFormat> named = named(data);
        if (FixedFormat.isStatedIn(options)) {
            // No name says fixed-width, and one such as .txt says CSV.
            return named.filter(format -> format != InputFormat.CSV).orElse(InputFormat.FIXED);
        }
        if (named.isEmpty()
                && JsonFormat.isStatedIn(options)
                && !XmlFormat.isStatedIn(options)
                && options.find(CsvOptions.class).isEmpty()) {
            return InputFormat.JSON;
        }
        if (XmlFormat.isStatedIn(options)) {
            return named.orElseGet(() -> XmlFormat.startsWithMarkup(bytes) ? InputFormat.XML : InputFormat.CSV);
        }
        if (!named.equals(Optional.of(InputFormat.XML))) {
            return named.orElse(InputFormat.CSV);
        }
        Layout lines = CsvOptions.in(options).layout();
        boolean readsAnyLines = !lines.hasHeader() || lines.skip().orElse(0) > 0;
        return !readsAnyLines && XmlFormat.startsWithMarkup(bytes)
                ? InputFormat.XML
                : data.contentType()
                        .flatMap(Formats::ofContentType)
                        .filter(other -> other != InputFormat.XML)
                        .orElse(InputFormat.CSV);
    }

    /** What the data's file name says, or else its content type. */
    public static Optional<InputFormat> named(SourceData data) {
        return data.fileName()
                .flatMap(Formats::ofFileName)
                .or(() -> data.contentType().flatMap(Formats::ofContentType));
    }

    /** In lower case, and not counting {@code .gz}. */
    public static String extension(String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    }

    public static Optional<InputFormat> ofFileName(String fileName) {
        String extension = extension(fileName);
        return find(format -> format.extensions().contains(extension)
                || format.otherExtensions().contains(extension));
    }

    private static Optional<InputFormat> ofContentType(String contentType) {
        String type =
                contentType.toLowerCase(Locale.ROOT).replaceFirst(";.*", "").strip();
        return find(format -> type.matches(format.contentTypes()));
    }

    private static Optional<InputFormat> find(Predicate<SourceFormat.Signature> test) {
        return Stream.of(InputFormat.values())
                .filter(format -> test.test(reader(format).signature()))
                .findFirst();
    }

    /** The texts that stand for NULL in a column whose type is stated, where the format's reader does not see to that. */
    public static List<String> unappliedNulls(InputFormat format, FormatOptions options) {
        return format == InputFormat.CSV ? List.of() : CsvOptions.in(options).nulls();
    }

    /** A cell of a column that is stated to hold one number, date or truth value. */
    public static @Nullable Cell asScalar(InputFormat format, Cell cell) {
        return format == InputFormat.XML && cell.kind() == Cell.Kind.JSON ? XmlFormat.asScalar(cell) : cell;
    }
}
