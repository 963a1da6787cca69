package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Json;
import java.util.List;
import java.util.function.Consumer;

/**
 * A file in a {@link SchemaFormat}.
 *
 * @param integrityCheck reads every value, and throws the error of a damaged file
 */
public record SchemaFile(
        StoredFile.SandboxPath path, List<Field> fields, SourceErrors errors, Consumer<Sandbox> integrityCheck) {
    public record Field(String name, String type) {}

    public String shape() {
        return Json.text(fields);
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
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
}
