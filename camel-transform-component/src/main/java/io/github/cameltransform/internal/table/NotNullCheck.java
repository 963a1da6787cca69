package io.github.cameltransform.internal.table;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;

/** Holds a finished table to its {@code nullable: false} columns. */
public final class NotNullCheck {
    private static final int ROWS_SHOWN = 5;

    private NotNullCheck() {}

    public static void enforce(Derived derived, Table table, Workspace workspace) {
        List<String> columns = new ArrayList<>();
        List<String> breaches = new ArrayList<>();
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            long count = derived.nullCounts().get(i);
            if (!column.nullable() && count > 0) {
                String rows = StreamSupport.stream(table.spliterator(), false)
                        .peek(row -> workspace.checkpoint())
                        .filter(row -> row.get(column.name()) == null)
                        .limit(Math.min(count, ROWS_SHOWN))
                        .map(row -> Json.MAPPER.valueToTree(row).toString())
                        .collect(joining(", "));
                columns.add(column.name());
                breaches.add("no_nulls(" + column.name() + ") is broken by " + count
                        + (count == 1 ? " row: " : " rows, such as ") + rows);
            }
        }
        if (!breaches.isEmpty()) {
            throw ErrorCode.TRANSFORM_CHECK_FAILED
                    .error(String.join("; ", breaches) + ". Mend or filter the rows, or declare the column nullable.")
                    .withColumn(columns.get(0))
                    .exception();
        }
    }
}
