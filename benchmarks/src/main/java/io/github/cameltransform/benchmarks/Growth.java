package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** Whether a reader's time grows in step with its input: the candidate reads ten times as much as the baseline. */
final class Growth implements Comparison.Contest {
    /** For ten times the input: linear, with a tenth for noise. */
    static final Target TARGET = new Target.AtMost(11);

    private static final int FACTOR = 10;

    /** A source as a recipe states it, and the clean CSV that has the same rows. */
    private record Input(String source, Path clean) {}

    private final TransformEngine engine = TransformEngine.create();
    private final RunOptions options;
    private final String workload;
    private final Input small;
    private final Input large;
    private String smallOutput = "";
    private String largeOutput = "";

    private Growth(Path directory, String workload, Input small, Input large) {
        // A large -Drows stages more than the default ceiling allows.
        this.options = RunOptions.defaults()
                .withoutVerification()
                .withSourceRoot(directory)
                .withLimits(Limits.defaults().withScratchBytes(32L << 30));
        this.workload = workload;
        this.small = small;
        this.large = large;
    }

    static Comparison ofRows(SalesFile kind, int rows) {
        int fewer = Math.max(1, rows / FACTOR);
        return new Comparison(
                "stream-" + kind.id(),
                TARGET,
                true,
                directory -> new Growth(
                        directory,
                        String.format(Locale.ROOT, "%,d rows beside %,d", fewer * FACTOR, fewer),
                        file(directory, kind, fewer),
                        file(directory, kind, fewer * FACTOR)));
    }

    /** Every row waits for a value at the document's end. */
    static Comparison ofJsonPath(int rows) {
        int fewer = Math.max(1, rows / FACTOR);
        return new Comparison(
                "json-path-growth",
                TARGET,
                true,
                directory -> new Growth(
                        directory,
                        String.format(Locale.ROOT, "%,d rows beside %,d", fewer * FACTOR, fewer),
                        jsonPath(directory, fewer),
                        jsonPath(directory, fewer * FACTOR)));
    }

    static Comparison ofPages(int pages) {
        int fewer = Math.max(1, pages / FACTOR);
        return new Comparison(
                "collection-pages",
                TARGET,
                true,
                directory -> new Growth(
                        directory,
                        String.format(
                                Locale.ROOT, "%,d pages of %d rows beside %,d", fewer * FACTOR, SalesPages.ROWS, fewer),
                        collection(directory, fewer),
                        collection(directory, fewer * FACTOR)));
    }

    private static Input file(Path directory, SalesFile kind, int rows) throws IOException {
        return new Input("path: " + kind.in(directory, rows).getFileName(), SalesCsv.in(directory, rows));
    }

    private static Input jsonPath(Path directory, int rows) throws IOException {
        return new Input(
                ReadJsonPath.source(ReadJsonPath.document(directory, rows), true), SalesCsv.in(directory, rows));
    }

    private static Input collection(Path directory, int pages) throws IOException {
        return new Input(
                "kind: collection, glob: '" + SalesPages.in(directory, pages).getFileName() + "/*.csv'",
                SalesCsv.in(directory, pages * SalesPages.ROWS));
    }

    @Override
    public String workload() {
        return workload;
    }

    @Override
    public void baseline() {
        smallOutput = SalesDigest.byRecipe(engine, small.source(), options);
    }

    @Override
    public void candidate() {
        largeOutput = SalesDigest.byRecipe(engine, large.source(), options);
    }

    /** The sides read different rows, so each is held to what DuckDB makes of its clean CSV. */
    @Override
    public boolean outputsAgree() throws SQLException {
        return smallOutput.equals(SalesDigest.byHand(small.clean()))
                && largeOutput.equals(SalesDigest.byHand(large.clean()));
    }

    @Override
    public void close() {
        engine.close();
    }
}
