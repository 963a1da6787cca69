package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The tables kept by the engine and one continuous transform. */
final class PricesByTransform implements PriceTables {
    private static final RunOptions WRITES = RunOptions.defaults().withWrites();

    private final TransformEngine engine = TransformEngine.create();
    private final Path file;

    /** A transform from keyed ticks also retracts. */
    enum Ticks {
        APPENDING,
        KEYED
    }

    PricesByTransform(Path file, int symbols, Ticks ticks) {
        this.file = file;
        engine.execute(file, """
                CREATE TABLE ticks (symbol String %s, price Float64);
                CREATE TABLE quotes (symbol String, price Float64, PRIMARY KEY (symbol));
                CREATE TRANSFORM latest INTO quotes AS SELECT symbol, price FROM ticks WHERE price > 0
                """.formatted(ticks == Ticks.KEYED ? "PRIMARY KEY" : ""), WRITES);
        PriceTables.filling(symbols).forEach(piece -> engine.execute(file, "INSERT INTO ticks " + piece, WRITES));
    }

    @Override
    public void insert(List<Map<String, Object>> ticks) {
        engine.insert(file, "ticks", SourceData.rows(ticks), WRITES);
    }

    @Override
    public String value(String sql) {
        return String.valueOf(engine.execute(file, sql, RunOptions.defaults())
                .iterator()
                .next()
                .values()
                .iterator()
                .next());
    }

    @Override
    public void close() {
        engine.close();
    }
}
