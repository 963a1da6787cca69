package io.github.cameltransform.benchmarks;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a second table costs, when it is made from the rows that the first has read and cast. */
final class TwoTables implements Comparison.Contest {
    private static final RunOptions PARQUET =
            RunOptions.defaults().withFormat(TableFormat.PARQUET).withoutVerification();
    private static final Recipe BOTH = Recipe.of("""
            sources: [{name: sales}]
            transform:
              engine: duckdb_sql
              steps:
                - {step_id: typed, sql: "select %s from sales"}
                - {step_id: by_site, sql: "select site, count(*) as sold, sum(amount) as revenue from typed group by site"}
            tables:
              - {name: table, from: typed, grain: [site, day], columns: [%s]}
              - name: totals
                from: by_site
                grain: [site]
                columns: [{name: site, type: string}, {name: sold, type: integer}, {name: revenue, type: decimal}]
            """.formatted(CastSortJob.CASTS, CastSortJob.COLUMNS));

    private final TransformEngine engine = TransformEngine.create();
    private final int rows;
    private final Path source;
    private @Nullable Table alone;
    private @Nullable RunResult both;

    private TwoTables(int rows, Path source) {
        this.rows = rows;
        this.source = source;
    }

    static Comparison comparison(int rows) {
        return new Comparison("two-tables", 1.3, directory -> new TwoTables(rows, SalesCsv.in(directory, rows)));
    }

    @Override
    public String workload() {
        return SalesCsv.describe(source, rows);
    }

    @Override
    public void baseline() {
        alone = engine.run(CastSortJob.RECIPE, PARQUET.withData(SourceData.file(source)));
    }

    @Override
    public void candidate() {
        both = engine.runAll(BOTH, PARQUET.withData(SourceData.file(source)));
    }

    @Override
    public boolean outputsAgree() throws IOException, SQLException {
        RunResult tables = requireNonNull(both);
        long counted = 0;
        for (Map<String, @Nullable Object> site : tables.table("totals")) {
            counted += (Long) requireNonNull(site.get("sold"));
        }
        return counted == rows
                && CastSortJob.sameTable(
                        TableFormat.PARQUET,
                        saved(requireNonNull(alone), "baseline.parquet"),
                        saved(tables.table("table"), "candidate.parquet"));
    }

    @Override
    public void close() {
        engine.close();
    }

    private Path saved(Table table, String name) throws IOException {
        Path file = source.resolveSibling(name);
        Files.copy(table.openStream(), file, StandardCopyOption.REPLACE_EXISTING);
        return file;
    }
}
