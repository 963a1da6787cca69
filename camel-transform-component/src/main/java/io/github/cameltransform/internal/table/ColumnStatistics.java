package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.ColumnCounts;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a column's written values show. Scanning the bytes costs far less than another pass through the steps.
 *
 * @param hasYearBefore100 the usual sign that a year of two digits was cast
 */
public record ColumnStatistics(long nullCount, boolean hasYearBefore100) {
    public ColumnStatistics plus(ColumnStatistics other) {
        return new ColumnStatistics(nullCount + other.nullCount, hasYearBefore100 || other.hasYearBefore100);
    }

    public List<String> warnings(DeclaredColumn column, long rowCount) {
        if (rowCount > 0 && nullCount == rowCount) {
            return List.of("column " + column.name() + " is NULL in every row");
        }
        return hasYearBefore100 ? List.of(earlyYearWarning(column.name())) : List.of();
    }

    public static String earlyYearWarning(String column) {
        return "column " + column + " has a year before 100. If the data has years of two digits, read them"
                + " with strptime and %y, as in strptime(day, '%y-%m-%d')";
    }

    static List<ColumnStatistics> of(
            Path file, TableFormat format, List<DeclaredColumn> columns, Sandbox sandbox, Workspace workspace)
            throws IOException {
        boolean[] temporal = new boolean[columns.size()];
        for (int i = 0; i < temporal.length; i++) {
            temporal[i] = columns.get(i).temporal();
        }
        ColumnCounts counts = new ColumnCounts(temporal);
        Formats.writer(format).count(file, counts, sandbox, workspace);
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new ColumnStatistics(counts.nulls[i], counts.early[i]))
                .toList();
    }
}
