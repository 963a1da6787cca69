package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** What a refresh costs when nothing has changed, beside hashing its source and its table. */
final class UnchangedRefresh implements Comparison.Contest {
    private final TransformEngine engine = TransformEngine.create();
    private final int rows;
    private final Path source;
    private final Path table;
    private final RunOptions options;
    private List<String> digests = List.of();
    private Table refreshed;

    private UnchangedRefresh(int rows, Path source) {
        this.rows = rows;
        this.source = source;
        this.table = source.resolveSibling("published/table.csv");
        this.options = RunOptions.defaults()
                .withData(SourceData.file(source))
                .withPublishTo(source.resolveSibling("published"));
        this.refreshed = engine.run(CastSortJob.RECIPE, options);
    }

    static Comparison comparison(int rows) {
        return new Comparison(
                "unchanged-refresh", 1.2, directory -> new UnchangedRefresh(rows, SalesCsv.in(directory, rows)));
    }

    @Override
    public String workload() {
        return SalesCsv.describe(source, rows);
    }

    @Override
    public void baseline() throws IOException, NoSuchAlgorithmException {
        digests = List.of(sha256(source), sha256(table));
    }

    @Override
    public void candidate() {
        refreshed = engine.run(CastSortJob.RECIPE, options);
    }

    @Override
    public boolean outputsAgree() {
        return !refreshed.runRecord().changed()
                && digests.stream().allMatch(refreshed.runRecord().toJson()::contains);
    }

    @Override
    public void close() {
        engine.close();
    }

    private static String sha256(Path file) throws IOException, NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        byte[] buffer = new byte[64 << 10];
        try (InputStream bytes = Files.newInputStream(file)) {
            for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                digest.update(buffer, 0, count);
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }
}
