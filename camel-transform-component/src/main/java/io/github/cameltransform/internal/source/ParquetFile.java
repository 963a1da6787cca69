package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Quote;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A Parquet file, which DuckDB reads where it lies. */
public record ParquetFile(StoredFile.Access access, List<Field> fields, SourceErrors errors) {
    record Field(String name, String type) {}

    static ParquetFile describe(StoredFile.Access access, Sandbox sandbox, SourceErrors errors) {
        try {
            List<Field> fields = sandbox.query("describe from " + scan(List.of(access))).stream()
                    .map(row -> new Field(row.get(0), row.get(1)))
                    .toList();
            // DuckDB renames the second of two equal names without a word.
            Set<String> stored =
                    sandbox.query("select name from parquet_schema(" + literal(access.name()) + ")").stream()
                            .map(row -> row.get(0))
                            .collect(Collectors.toSet());
            for (Field field : fields) {
                if (!stored.contains(field.name())) {
                    throw errors.invalid("cannot be read: two columns are named "
                            + field.name().replaceFirst("_\\d+$", "") + ". Rename one.");
                }
            }
            return new ParquetFile(access, fields, errors);
        } catch (DuckDbException e) {
            throw e.isExhaustion() ? e : damaged(e, access, errors);
        }
    }

    /** Files with equal fields, as one relation; its virtual column {@code file_index} says which. */
    static String scan(List<StoredFile.Access> files) {
        return "read_parquet("
                + Quote.list(files.stream().map(file -> file.name().toString()).toList())
                + ", hive_partitioning = false)";
    }

    List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    String selectList(SourceDefinition source) {
        return fields.stream()
                .map(field ->
                        (source.isTyped() ? identifier(field.name()) : asText(identifier(field.name()), field.type()))
                                + " as " + identifier(field.name()))
                .collect(joining(", "));
    }

    /** Reads every value. Damage inside a file shows only then. */
    void requireIntact(Sandbox sandbox) {
        try {
            sandbox.query("select max(hash(columns(*))) from " + scan(List.of(access)));
        } catch (DuckDbException e) {
            if (!e.isExhaustion()) {
                throw damaged(e, access, errors);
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

    private static TransformException damaged(DuckDbException failure, StoredFile.Access access, SourceErrors errors) {
        String words = failure.words()
                .lines()
                .findFirst()
                .orElse("")
                .replace(access.name().toString(), "…");
        return errors.invalid(
                "cannot be read: it is not a whole Parquet file (" + words + "). Send it again, or state its format.");
    }
}
