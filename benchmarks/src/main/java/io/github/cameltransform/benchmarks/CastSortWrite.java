package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** What the engine's guarantees cost on a large file, beside the same SQL over plain JDBC on as many threads. */
final class CastSortWrite implements Comparison.Contest {
    private static final RunOptions PARQUET = RunOptions.defaults().withFormat(TableFormat.PARQUET);

    private final TransformEngine engine = TransformEngine.create();
    private final RunOptions options;
    private final int rows;
    private final Path source;
    private final Path baselineOutput;
    private final Path candidateOutput;

    private CastSortWrite(RunOptions options, int rows, Path source) {
        this.options = options;
        this.rows = rows;
        this.source = source;
        this.baselineOutput =
                source.resolveSibling("baseline." + options.format().id());
        this.candidateOutput =
                source.resolveSibling("candidate." + options.format().id());
    }

    static Comparison parquetUnverified(int rows) {
        return comparison("parquet-unverified", 1.05, PARQUET.withoutVerification(), rows);
    }

    static Comparison parquetVerified(int rows) {
        return comparison("parquet-verified", 1.15, PARQUET, rows);
    }

    static Comparison parquetOnTwoThreads(int rows) {
        RunOptions options =
                PARQUET.withoutVerification().withLimits(Limits.defaults().withThreads(2));
        return comparison("parquet-two-threads", 1.10, options, rows);
    }

    static Comparison csvVerified(int rows) {
        return comparison("csv", 1.25, RunOptions.defaults(), rows);
    }

    private static Comparison comparison(String variant, double mostRatio, RunOptions options, int rows) {
        return new Comparison(
                "cast-sort-write-" + variant,
                mostRatio,
                directory -> new CastSortWrite(options, rows, SalesCsv.in(directory, rows)));
    }

    @Override
    public String workload() {
        return SalesCsv.describe(source, rows);
    }

    @Override
    public void baseline() throws SQLException {
        CastSortJob.byHand(options.format(), options.limits().threads(), source, baselineOutput);
    }

    @Override
    public void candidate() throws IOException {
        CastSortJob.byRecipe(engine, options, source, candidateOutput);
    }

    @Override
    public boolean outputsAgree() throws IOException, SQLException {
        return CastSortJob.sameTable(options.format(), baselineOutput, candidateOutput)
                && (options.limits().threads() == 1 || hasTheBytesOfOneThread());
    }

    @Override
    public void close() {
        engine.close();
    }

    private boolean hasTheBytesOfOneThread() throws IOException {
        Path output = source.resolveSibling("one-thread." + options.format().id());
        CastSortJob.byRecipe(engine, options.withLimits(options.limits().withThreads(1)), source, output);
        return Files.mismatch(output, candidateOutput) < 0;
    }
}
