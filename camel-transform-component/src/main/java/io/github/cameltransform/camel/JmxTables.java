package io.github.cameltransform.camel;

import io.github.cameltransform.api.TransformStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** A component's tables in JMX's open types, which a console can show without our classes. */
final class JmxTables {
    /** The first two columns are the key. */
    private record Layout(String rowName, String rowDescription, List<String> columns, List<OpenType<?>> types) {}

    private static final Layout OUTCOMES = new Layout(
            "outcome",
            "Exchanges that ended alike",
            List.of("operation", "outcome", "count", "totalMillis", "maxMillis"),
            List.of(SimpleType.STRING, SimpleType.STRING, SimpleType.LONG, SimpleType.DOUBLE, SimpleType.DOUBLE));
    private static final Layout TRANSFORMS = new Layout(
            "transform",
            "A continuous transform",
            List.of("database", "name", "state", "lag", "lastError"),
            List.of(SimpleType.STRING, SimpleType.STRING, SimpleType.STRING, SimpleType.LONG, SimpleType.STRING));

    private static final Layout TABLES = new Layout(
            "table",
            "A table's runs that ended alike",
            List.of("table", "outcome", "count", "rejected", "problems"),
            List.of(SimpleType.STRING, SimpleType.STRING, SimpleType.LONG, SimpleType.LONG, SimpleType.LONG));

    private JmxTables() {}

    static TabularData ofTables(Map<TableCounts.Kind, TableCounts.Total> totals) {
        List<List<?>> rows = new ArrayList<>();
        totals.forEach((kind, total) ->
                rows.add(List.of(kind.table(), kind.outcome(), total.count(), total.rejected(), total.problems())));
        return table("tables", "All tables", TABLES, rows);
    }

    static TabularData ofOutcomes(Map<Outcomes.Kind, Outcomes.Total> totals) {
        List<List<?>> rows = new ArrayList<>();
        totals.forEach((kind, total) -> rows.add(List.of(
                kind.operation(), kind.outcome(), total.count(), total.nanos() / 1e6, total.longestNanos() / 1e6)));
        return table("outcomes", "All exchanges", OUTCOMES, rows);
    }

    static TabularData ofTransforms(List<TransformStatus> transforms) {
        List<List<?>> rows = new ArrayList<>();
        transforms.forEach(transform -> rows.add(List.of(
                transform.database().toString(),
                transform.name(),
                transform.state().name().toLowerCase(Locale.ROOT),
                transform.lag(),
                transform.lastError().orElse(""))));
        return table("transforms", "All transforms", TRANSFORMS, rows);
    }

    private static TabularData table(String name, String description, Layout layout, List<List<?>> rows) {
        String[] columns = layout.columns().toArray(String[]::new);
        try {
            CompositeType rowType = new CompositeType(
                    layout.rowName(),
                    layout.rowDescription(),
                    columns,
                    columns,
                    layout.types().toArray(OpenType<?>[]::new));
            TabularData table =
                    new TabularDataSupport(new TabularType(name, description, rowType, Arrays.copyOf(columns, 2)));
            for (List<?> row : rows) {
                table.put(new CompositeDataSupport(rowType, columns, row.toArray()));
            }
            return table;
        } catch (OpenDataException e) {
            throw new IllegalStateException(e);
        }
    }
}
