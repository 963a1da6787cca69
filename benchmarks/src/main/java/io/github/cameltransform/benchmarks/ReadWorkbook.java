package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;

/** A whole run over a workbook, beside fastexcel's reader doing nothing but stream its rows. */
final class ReadWorkbook implements Comparison.Contest {
    private final TransformEngine engine = TransformEngine.create();
    private final int rows;
    private final Path workbook;
    private final Path clean;
    private long baselineOutput;
    private String candidateOutput = "";

    private ReadWorkbook(int rows, Path workbook, Path directory) throws IOException {
        this.rows = rows;
        this.workbook = workbook;
        this.clean = SalesCsv.in(directory, rows);
    }

    /** As the engine writes it: not compressed, with text in every cell. */
    static Comparison inline(int rows) {
        return new Comparison(
                "read-xlsx-inline",
                1,
                directory -> new ReadWorkbook(rows, SalesFile.XLSX.in(directory, rows), directory));
    }

    static Comparison saved(int rows) {
        return new Comparison(
                "read-xlsx-saved",
                1,
                directory -> new ReadWorkbook(rows, SavedWorkbook.in(directory, rows), directory));
    }

    @Override
    public String workload() {
        return String.format(
                Locale.ROOT,
                "%,d rows, %.1f MB of xlsx",
                rows,
                workbook.toFile().length() / 1e6);
    }

    @Override
    public void baseline() throws IOException {
        try (ReadableWorkbook book = new ReadableWorkbook(workbook.toFile());
                Stream<Row> sheet = book.getFirstSheet().openStream()) {
            baselineOutput = sheet.mapToLong(row -> hash(row.getCellText(0), row.getCellText(5)))
                    .sum();
        }
    }

    @Override
    public void candidate() {
        RunOptions options = RunOptions.defaults().withoutVerification().withSourceRoot(workbook.resolveSibling("."));
        candidateOutput = SalesDigest.byRecipe(engine, "path: " + workbook.getFileName(), options);
    }

    /** Each side is held to the clean CSV. */
    @Override
    public boolean outputsAgree() throws IOException, SQLException {
        try (Stream<String> lines = Files.lines(clean)) {
            long expected = lines.map(line -> line.split(",", -1))
                    .mapToLong(cells -> hash(cells[0], cells[5]))
                    .sum();
            return baselineOutput == expected && candidateOutput.equals(SalesDigest.byHand(clean));
        }
    }

    @Override
    public void close() {
        engine.close();
    }

    private static long hash(String id, String note) {
        return (long) id.hashCode() * note.hashCode();
    }
}
