package io.github.cameltransform.internal.format.parquet;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.LruCache;
import io.github.cameltransform.internal.support.ParquetScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A Parquet file, which DuckDB reads where it lies. */
public record ParquetFile(StoredFile.Access access, List<Field> fields, SourceErrors errors) {
    public record Field(String name, String type) {}

    /** A column, or a part of one, as the file states it. */
    private record Part(String name, int parts, int precision) {}

    /** By the digests of their footers. */
    private static final LruCache<String, List<Field>> SCHEMAS = new LruCache<>(64);

    public static ParquetFile describe(StoredFile.Access access, SourceErrors errors, Workspace workspace)
            throws IOException {
        ParquetFooter footer = ParquetFooter.of(access.name());
        Optional<List<Field>> known = SCHEMAS.find(footer.sha256());
        if (known.isPresent()) {
            return new ParquetFile(access, known.get(), errors);
        }
        try (Sandbox sandbox = workspace.sandboxes().open(FileAccess.NOTHING)) {
            Path copy = sandbox.file("footer");
            footer.copyTo(copy);
            // The digest is the copy's, since the file may be changing.
            return new ParquetFile(
                    access,
                    SCHEMAS.put(ParquetFooter.of(copy).sha256(), fieldsOf(access.name(), copy, sandbox, errors)),
                    errors);
        }
    }

    private static List<Field> fieldsOf(Path source, Path file, Sandbox sandbox, SourceErrors errors) {
        try {
            List<Field> fields = sandbox.query("describe from " + ParquetScan.of(file)).stream()
                    .map(row -> new Field(row.get(0), row.get(1)))
                    .toList();
            List<Part> schema = sandbox
                    .query("select name, coalesce(num_children, 0), coalesce(precision, 0) from parquet_schema("
                            + literal(file) + ") where column_id > 0 order by column_id")
                    .stream()
                    .map(row -> new Part(row.get(0), Integer.parseInt(row.get(1)), Integer.parseInt(row.get(2))))
                    .toList();
            // DuckDB renames the second of two equal names without a word.
            Set<String> stored = schema.stream().map(Part::name).collect(Collectors.toSet());
            for (Field field : fields) {
                if (!stored.contains(field.name())) {
                    throw errors.invalid("cannot be read: two columns are named "
                            + field.name().replaceFirst("_\\d+$", "") + ". Rename one.");
                }
            }
            requireExactDecimals(schema, errors);
            return fields;
        } catch (DuckDbException e) {
            throw e.isExhaustion() ? e : damaged(e, source, file, errors);
        }
    }

    // DuckDB reads a wider decimal as a double, under either binding.
    private static void requireExactDecimals(List<Part> schema, SourceErrors errors) {
        String column = "";
        int partsToCome = 0;
        for (Part part : schema) {
            // The schema lists each column before its parts.
            column = partsToCome == 0 ? part.name() : column;
            partsToCome = Math.max(0, partsToCome - 1) + part.parts();
            if (part.precision() > SqlType.Decimal.MAX_PRECISION) {
                throw errors.error("cannot be read: column " + column + " has decimals of " + part.precision()
                                + " digits, which would be rounded. Write it as text, or as a decimal of at most "
                                + SqlType.Decimal.MAX_PRECISION + " digits.")
                        .withColumn(column)
                        .exception();
            }
        }
    }

    /** Files with equal fields, as one relation; its virtual column {@code file_index} says which. */
    public static String scan(List<StoredFile.Access> files) {
        return ParquetScan.of(files.stream().map(StoredFile.Access::name).toList());
    }

    public String shape() {
        return Json.text(fields);
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public String selectList(SourceDefinition source) {
        return fields.stream()
                .map(field ->
                        (source.isTyped() ? identifier(field.name()) : asText(identifier(field.name()), field.type()))
                                + " as " + identifier(field.name()))
                .collect(joining(", "));
    }

    /** Reads every value. Damage inside a file shows only then. */
    public void requireIntact(Sandbox sandbox) {
        try {
            sandbox.query("select max(hash(columns(*))) from " + scan(List.of(access)));
        } catch (DuckDbException e) {
            if (!e.isExhaustion()) {
                throw damaged(e, access.name(), access.name(), errors);
            }
        }
    }

    /** A value of this type as text binding spells it. */
    public static String asText(String value, String type) {
        if (type.matches("(?s)(STRUCT|MAP|UNION|VARIANT).*|.*]")) {
            return "to_json(" + value + ")::varchar";
        }
        // Older writers store text as bytes.
        return type.equals("BLOB")
                ? "coalesce(try(decode(" + value + ")), " + value + "::varchar)"
                : value + "::varchar";
    }

    /** @param file what DuckDB read: the source, or a copy of its footer */
    private static TransformException damaged(DuckDbException failure, Path source, Path file, SourceErrors errors) {
        try {
            if (!ParquetFooter.startsAsParquet(source)) {
                return errors.invalid(
                        "is read as Parquet, but does not start as Parquet does. If it is something else, state its format"
                                + " (format in a recipe, inputFormat on an endpoint, --input-format for the query command)."
                                + " If it is encrypted, have it written without encryption.");
            }
        } catch (IOException e) {
            return errors.unreadable(e);
        }
        // The path may be in scratch space, and what DuckDB quotes may be any bytes.
        String words = failure.firstLine()
                .replaceAll(
                        "Failed to read file \"" + Pattern.quote(file.toString()) + "\": | ['\"]"
                                + Pattern.quote(file.toString()) + "['\"]",
                        "")
                .replace(file.toString(), "…")
                .replaceAll("\\p{Cc}", "?");
        return errors.invalid("cannot be read: the Parquet file is cut short or damaged (" + words
                + "). Fetch a whole copy once its writer has finished, or have it written again.");
    }
}
