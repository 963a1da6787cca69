package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;

/** What a source's {@code types} and {@code on_bad_row: reject} cost, beside the same casts in a step on the good rows. */
final class StatedTypes implements Comparison.Contest {
    private static final RunOptions OPTIONS = RunOptions.defaults().withFormat(TableFormat.PARQUET);
    private static final int ONE_BAD_IN = 100;
    private static final String RECIPE = """
            sources:
              - name: sales
                types: {id: integer, day: date, epoch_seconds: integer, amount: "decimal(12,2)"}
                on_bad_row: reject
                %s
            transform:
              engine: duckdb_sql
              steps:
                - step_id: typed
                  sql: select *, to_timestamp(epoch_seconds) as sold_at from sales %s
            table:
              grain: [site, day]
              columns:
                - {name: id, type: integer}
                - {name: site, type: string}
                - {name: day, type: date}
                - {name: sold_at, type: timestamp}
                - {name: amount, type: decimal}
                - {name: note, type: string}
            """;

    private final TransformEngine engine = TransformEngine.create();
    private final Recipe recipe;
    private final int rows;
    private final Path good;
    private final Path whole;
    private final Path baselineOutput;
    private final Path candidateOutput;
    private long problems;

    private StatedTypes(String recipe, int rows, Path good, Path whole) {
        this.recipe = Recipe.of(recipe);
        this.rows = rows;
        this.good = good;
        this.whole = whole;
        this.baselineOutput = good.resolveSibling("baseline.parquet");
        this.candidateOutput = good.resolveSibling("candidate.parquet");
    }

    static List<Comparison> comparisons(int rows) {
        return List.of(
                new Comparison("types-clean", 1.15, directory -> clean(RECIPE.formatted("", ""), rows, directory)),
                new Comparison("types-bad-rows", 1.5, directory -> damaged(rows, directory)),
                // The filter holds for every row, and keeps DuckDB from dropping the column.
                new Comparison(
                        "types-line-column",
                        1.5,
                        directory ->
                                clean(RECIPE.formatted("line_column: line", "where line = id + 1"), rows, directory)));
    }

    private static StatedTypes clean(String recipe, int rows, Path directory) throws IOException {
        Path file = SalesCsv.in(directory, rows);
        return new StatedTypes(recipe, rows, file, file);
    }

    /** The bad rows take turns to have a word for an amount, and to stop short. */
    private static StatedTypes damaged(int rows, Path directory) throws IOException {
        Path good = directory.resolve("sales-good.csv");
        Path whole = directory.resolve("sales-damaged.csv");
        try (BufferedReader lines = Files.newBufferedReader(SalesCsv.in(directory, rows));
                Writer goodRows = Files.newBufferedWriter(good);
                Writer allRows = Files.newBufferedWriter(whole)) {
            for (int id = 0; id <= rows; id++) {
                String line = lines.readLine() + "\n";
                if (id == 0 || id % ONE_BAD_IN != 0) {
                    goodRows.write(line);
                    allRows.write(line);
                } else {
                    allRows.write(line.replaceFirst(",\\d+\\.\\d\\d,", id / ONE_BAD_IN % 2 == 0 ? ",many," : ","));
                }
            }
        }
        return new StatedTypes(RECIPE.formatted("", ""), rows, good, whole);
    }

    @Override
    public String workload() {
        return SalesCsv.describe(whole, rows);
    }

    @Override
    public void baseline() throws IOException {
        CastSortJob.byRecipe(engine, OPTIONS, good, baselineOutput);
    }

    @Override
    public void candidate() throws IOException {
        Table table = engine.run(recipe, OPTIONS.withData(SourceData.file(whole)));
        Files.copy(table.openStream(), candidateOutput, StandardCopyOption.REPLACE_EXISTING);
        problems = table.problems().orElseThrow().rowCount();
    }

    @Override
    public boolean outputsAgree() throws IOException, SQLException {
        return problems == (good.equals(whole) ? 0 : rows / ONE_BAD_IN)
                && CastSortJob.sameTable(TableFormat.PARQUET, baselineOutput, candidateOutput);
    }

    @Override
    public void close() {
        engine.close();
    }
}
