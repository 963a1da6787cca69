package io.github.cameltransform.internal.sql;

import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What DuckDB says of its own functions and views. It is the same for a whole process, and slow to read. */
record Catalog(Map<String, List<Overload>> functions, Set<String> views, String version) {
    private static @Nullable Catalog shared;

    /**
     * @param kind scalar, aggregate, window, macro, table, table_macro or pragma
     * @param definition a macro's expression
     */
    record Overload(String kind, boolean consistent, String definition) {
        boolean isMacro() {
            return kind.equals("macro");
        }

        boolean isExpression() {
            return Set.of("scalar", "aggregate", "window", "macro").contains(kind);
        }
    }

    static synchronized Catalog of(SqlParser parser) {
        if (shared == null) {
            shared = CatalogSnapshot.of(versionOf(parser)).orElseGet(() -> scan(parser));
        }
        return shared;
    }

    static Catalog scan(SqlParser parser) {
        Map<String, List<Overload>> functions = new HashMap<>();
        for (List<String> row : parser.query("""
                select distinct function_name, function_type, stability = 'CONSISTENT' and not has_side_effects, macro_definition
                from duckdb_functions() order by all""")) {
            functions
                    .computeIfAbsent(Names.key(row.get(0)), name -> new ArrayList<>())
                    .add(new Overload(row.get(1), Boolean.parseBoolean(row.get(2)), row.get(3)));
        }
        List<String> views =
                parser.query("select view_name from duckdb_views() where schema_name <> 'information_schema'").stream()
                        .map(row -> row.get(0))
                        .toList();
        return new Catalog(Map.copyOf(functions), Names.keys(views), versionOf(parser));
    }

    private static String versionOf(SqlParser parser) {
        return parser.query("select version()").get(0).get(0);
    }
}
