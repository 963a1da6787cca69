package io.github.cameltransform.internal.format.parquet;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.SchemaFile;
import io.github.cameltransform.internal.format.spi.SchemaFile.Field;
import io.github.cameltransform.internal.format.spi.SchemaFormat;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.LruCache;
import io.github.cameltransform.internal.support.ParquetScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parquet, whose schema is read from a copy of its footer. */
public final class ParquetFormat implements SchemaFormat {
    private static final int MAX_PRECISION = 38;

    /** A column, or a part of one, as the file states it. */
    private record Part(String name, int parts, int precision) {}

    /** By the digests of their footers. */
    private static final LruCache<String, List<Field>> SCHEMAS = new LruCache<>(64);

    @Override
    public Signature signature() {
        return new Signature(List.of("parquet"), List.of(), ".*parquet");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.WITH_DATES;
    }

    @Override
    public SchemaFile describe(SourceFile file) throws IOException {
        StoredFile.SandboxPath path = file.bytes().forSandbox(file.workspace());
        SourceErrors errors = file.errors();
        return new SchemaFile(
                path,
                schemaOf(path.name(), errors, file.workspace()),
                errors,
                sandbox -> requireIntact(path.name(), errors, sandbox));
    }

    @Override
    public String scan(List<Path> files) {
        return ParquetScan.of(files);
    }

    private static List<Field> schemaOf(Path file, SourceErrors errors, Workspace workspace) throws IOException {
        ParquetFooter footer = ParquetFooter.of(file);
        Optional<List<Field>> known = SCHEMAS.find(footer.sha256());
        if (known.isPresent()) {
            return known.get();
        }
        try (Sandbox sandbox = workspace.sandboxes().open(FileAccess.NOTHING)) {
            Path copy = sandbox.file("footer");
            footer.copyTo(copy);
            // The digest is the copy's, since the file may be changing.
            return SCHEMAS.put(ParquetFooter.of(copy).sha256(), fieldsOf(file, copy, sandbox, errors));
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
            if (part.precision() > MAX_PRECISION) {
                throw errors.error("cannot be read: column " + column + " has decimals of " + part.precision()
                                + " digits, which would be rounded. Write it as text, or as a decimal of at most "
                                + MAX_PRECISION + " digits.")
                        .withColumn(column)
                        .exception();
            }
        }
    }

    /** Reads every value. Damage inside a file shows only then. */
    private void requireIntact(Path file, SourceErrors errors, Sandbox sandbox) {
        try {
            sandbox.query("select max(hash(columns(*))) from " + scan(List.of(file)));
        } catch (DuckDbException e) {
            if (!e.isExhaustion()) {
                throw damaged(e, file, file, errors);
            }
        }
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
