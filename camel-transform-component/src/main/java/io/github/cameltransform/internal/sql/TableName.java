package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.internal.sandbox.Database;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A table or a view in a database. Neither part holds a dot. */
public record TableName(String schema, String name) {
    public static final String DEFAULT_SCHEMA = "main";

    /** DuckDB's catalogs and schemas, and the name under which a database file is attached. */
    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("system", "temp", "memory", "information_schema", "pg_catalog", Database.CATALOG);

    /** From the one or two parts of a name in SQL; nothing, if DuckDB could take them for a file or a catalog. */
    public static Optional<TableName> of(List<String> parts) {
        if (parts.isEmpty() || parts.size() > 2 || parts.stream().anyMatch(part -> !part.matches("[^./\\\\\\x00]+"))) {
            return Optional.empty();
        }
        return Optional.of(
                        new TableName(parts.size() == 1 ? DEFAULT_SCHEMA : parts.get(0), parts.get(parts.size() - 1)))
                .filter(table -> !SYSTEM_SCHEMAS.contains(Names.key(table.schema())));
    }

    public static TableName ofKey(String key) {
        int dot = key.indexOf('.');
        return new TableName(key.substring(0, dot), key.substring(dot + 1));
    }

    /** The form in which equal names are equal strings. */
    public String key() {
        return Names.key(toString());
    }

    public String sql() {
        return identifier(schema) + "." + identifier(name);
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
