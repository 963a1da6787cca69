package io.github.cameltransform.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** What a batch through one continuous transform costs: beside hand-written SQL, and as the tables grow. */
final class ContinuousBatches implements Comparison.Contest {
    private static final int BATCH = 1_000;

    /** Enough for most rounds to pay for a checkpoint. */
    private static final int BATCHES = 100;

    private static final class Side {
        final PriceTables tables;
        final int symbols;
        long sent;

        Side(PriceTables tables, int symbols) {
            this.tables = tables;
            this.symbols = symbols;
        }

        void send() throws SQLException {
            for (int i = 0; i < BATCHES; i++) {
                tables.insert(PriceTables.ticks(sent + 1, BATCH, symbols));
                sent += BATCH;
            }
        }

        /** The same at any size: the rows added to each table, and the quotes of the last batch. */
        String digest() throws SQLException {
            return tables.value("SELECT concat_ws(' ', (SELECT count(*) FROM ticks) - " + symbols
                    + ", (SELECT count(*) FROM quotes) - " + symbols
                    + ", count(*), sum(price)) AS digest FROM quotes WHERE price > " + (sent - BATCH));
        }
    }

    private final Side baseline;
    private final Side candidate;

    private ContinuousBatches(Side baseline, Side candidate) {
        this.baseline = baseline;
        this.candidate = candidate;
    }

    static Comparison besideJdbc(int rows) {
        int symbols = Math.max(BATCH, rows);
        return new Comparison(
                "continuous-batch",
                2,
                directory -> new ContinuousBatches(
                        new Side(new PricesByHand(PriceTables.newFile(directory, "prices-by-hand"), symbols), symbols),
                        transformed(directory, "prices", symbols)));
    }

    static Comparison growth(int few, int many) {
        return new Comparison(
                "continuous-growth",
                2,
                directory -> new ContinuousBatches(
                        transformed(directory, "prices", Math.max(BATCH, few)),
                        transformed(directory, "prices-many", Math.max(BATCH, many))));
    }

    private static Side transformed(Path directory, String name, int symbols) throws IOException {
        return new Side(new PricesByTransform(PriceTables.newFile(directory, name), symbols), symbols);
    }

    @Override
    public String workload() {
        return String.format(
                        Locale.ROOT, "%d batches of %,d rows into tables of %,d", BATCHES, BATCH, candidate.symbols)
                + (baseline.symbols == candidate.symbols
                        ? ""
                        : String.format(Locale.ROOT, ", beside %,d", baseline.symbols));
    }

    @Override
    public void baseline() throws SQLException {
        baseline.send();
    }

    @Override
    public void candidate() throws SQLException {
        candidate.send();
    }

    @Override
    public boolean outputsAgree() throws SQLException {
        return candidate.digest().equals(baseline.digest());
    }

    @Override
    public void close() throws SQLException {
        try {
            baseline.tables.close();
        } finally {
            candidate.tables.close();
        }
    }
}
