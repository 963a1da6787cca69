package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import java.nio.file.Path;
import java.sql.SQLException;

/** What a clean CSV costs to read through a recipe, beside DuckDB's pinned reader over plain JDBC on one thread. */
final class ReadCleanCsv implements Comparison.Contest {
    private final TransformEngine engine = TransformEngine.create();
    private final RunOptions options;
    private final int rows;
    private final Path source;
    private String baselineOutput = "";
    private String candidateOutput = "";

    private ReadCleanCsv(RunOptions options, int rows, Path source) {
        this.options = options.withSourceRoot(source.resolveSibling("."));
        this.rows = rows;
        this.source = source;
    }

    static Comparison unverified(int rows) {
        return new Comparison(
                "read-clean-csv", 1.10, setUp(RunOptions.defaults().withoutVerification(), rows));
    }

    static Comparison verified(int rows) {
        return new Comparison("read-clean-csv-verified", Target.NONE, false, setUp(RunOptions.defaults(), rows));
    }

    private static Comparison.SetUp setUp(RunOptions options, int rows) {
        return directory -> new ReadCleanCsv(options, rows, SalesCsv.in(directory, rows));
    }

    @Override
    public String workload() {
        return SalesCsv.describe(source, rows);
    }

    @Override
    public void baseline() throws SQLException {
        baselineOutput = SalesDigest.byHand(source);
    }

    @Override
    public void candidate() {
        candidateOutput = SalesDigest.byRecipe(engine, "path: " + source.getFileName(), options);
    }

    @Override
    public boolean outputsAgree() {
        return candidateOutput.equals(baselineOutput);
    }

    @Override
    public void close() {
        engine.close();
    }
}
