package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** What fixed-width costs to read through a recipe, beside the same rows as a clean CSV. */
final class ReadFixedWidth implements Comparison.Contest {

    private static final String LAYOUT =
            "{columns: {id: 1-9, site: 10-17, day: 18-27, epoch_seconds: 28-37, amount: 38-44, note: 45-70}}";

    private final TransformEngine engine = TransformEngine.create();
    private final RunOptions options;
    private final int rows;
    private final Path csv;
    private final Path fixed;
    private String baselineOutput = "";
    private String candidateOutput = "";

    private ReadFixedWidth(Path directory, int rows) throws IOException {
        this.options = RunOptions.defaults().withoutVerification().withSourceRoot(directory);
        this.rows = rows;
        this.csv = SalesCsv.in(directory, rows);
        this.fixed = directory.resolve("sales-" + rows + ".dat");
        try (BufferedReader in = Files.newBufferedReader(csv);
                Writer out = Files.newBufferedWriter(fixed)) {
            in.readLine();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                out.write("%9s%s%s%s%7s%-26s\n".formatted((Object[]) line.split(",", -1)));
            }
        }
    }

    static Comparison comparison(int rows) {
        return new Comparison("read-fixed-width", 1.5, directory -> new ReadFixedWidth(directory, rows));
    }

    @Override
    public String workload() {
        return SalesCsv.describe(csv, rows);
    }

    @Override
    public void baseline() {
        baselineOutput = SalesDigest.byRecipe(engine, "path: " + csv.getFileName(), options);
    }

    @Override
    public void candidate() {
        candidateOutput = SalesDigest.byRecipe(
                engine, "path: " + fixed.getFileName() + ", format: fixed, fixed: " + LAYOUT, options);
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
