package io.github.cameltransform.internal.format.parquet;

import static io.github.cameltransform.internal.support.Quote.literal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.internal.format.spi.ColumnCounts;
import io.github.cameltransform.internal.format.spi.TableWriter;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a table as Parquet, with its units in the footer. */
public final class ParquetTableWriter implements TableWriter {
    private static final String UNITS_KEY = "camel_transform.units";

    @Override
    public Cells cells(boolean spreadsheetSafe) {
        return Cells.TYPED;
    }

    @Override
    public String copyOptions(ArrayNode units) {
        return "format parquet"
                + (units.isEmpty()
                        ? ""
                        : ", kv_metadata {" + literal(UNITS_KEY) + ": encode(" + literal(units.toString()) + ")}");
    }

    @Override
    public boolean isLossless(List<? extends Column> columns, boolean spreadsheetSafe) {
        return true;
    }

    @Override
    public void count(Path copied, ColumnCounts counts, Sandbox sandbox, Workspace workspace) {
        for (List<String> row :
                sandbox.query("select column_id, sum(stats_null_count), bool_or(starts_with(stats_min_value, "
                        + literal(ColumnCounts.EARLY_YEAR) + ")) from parquet_metadata(" + literal(copied)
                        + ") group by all")) {
            int column = Integer.parseInt(row.get(0));
            counts.nulls[column] = Long.parseLong(row.get(1));
            counts.early[column] = counts.temporal[column] && Boolean.parseBoolean(row.get(2));
        }
    }

    @Override
    public Stream<List<@Nullable String>> readBack(InputStream copied) {
        throw new UnsupportedOperationException("only DuckDB reads Parquet");
    }
}
