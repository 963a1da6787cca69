package io.github.cameltransform.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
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

        void send(int batchesPerRead) throws SQLException {
            for (int batch = 1; batch <= BATCHES; batch++) {
                tables.insert(PriceTables.ticks(sent + 1, BATCH, symbols));
                sent += BATCH;
                if (batch % batchesPerRead == 0) {
                    tables.value("SELECT price FROM quotes WHERE symbol = 'S1'");
                }
            }
        }

        /** The same at any size: the rows added to the quotes, and each table's rows of the last batch. */
        String digest() throws SQLException {
            String last = "(SELECT count(*) || ' ' || sum(price) FROM %s WHERE price > " + (sent - BATCH) + ")";
            return tables.value("SELECT concat_ws(' ', count(*) - " + symbols + ", " + last.formatted("ticks") + ", "
                    + last.formatted("quotes") + ") AS digest FROM quotes");
        }
    }

    private interface Sides {
        List<Side> in(Path directory) throws IOException, SQLException;
    }

    private final Side baseline;
    private final Side candidate;
    private final int batchesPerRead;

    private ContinuousBatches(List<Side> sides, int batchesPerRead) {
        this.baseline = sides.get(0);
        this.candidate = sides.get(1);
        this.batchesPerRead = batchesPerRead;
    }

    static List<Comparison> comparisons(int fewRows, int manyRows) {
        int few = Math.max(BATCH, fewRows);
        int many = Math.max(BATCH, manyRows);
        Sides besideJdbc = directory -> List.of(
                new Side(new PricesByHand(PriceTables.newFile(directory, "prices-by-hand"), few), few),
                transformed(directory, "prices", few, PricesByTransform.Ticks.APPENDING));
        Sides growth = growth(few, many, PricesByTransform.Ticks.APPENDING);
        return List.of(
                streamed("continuous-batch", besideJdbc),
                streamed("continuous-growth", growth),
                streamed("continuous-keyed-growth", growth(few, many, PricesByTransform.Ticks.KEYED)),
                readEachTime("continuous-read-batch", besideJdbc),
                readEachTime("continuous-read-growth", growth));
    }

    /** A round ends with a read, so it pays for every merge of its rows. */
    private static Comparison streamed(String name, Sides sides) {
        return new Comparison(name, 2, directory -> new ContinuousBatches(sides.in(directory), BATCHES));
    }

    private static Comparison readEachTime(String name, Sides sides) {
        return new Comparison(
                name, new Target.None(), false, directory -> new ContinuousBatches(sides.in(directory), 1));
    }

    private static Sides growth(int few, int many, PricesByTransform.Ticks ticks) {
        return directory -> List.of(
                transformed(directory, "prices", few, ticks), transformed(directory, "prices-many", many, ticks));
    }

    private static Side transformed(Path directory, String name, int symbols, PricesByTransform.Ticks ticks)
            throws IOException {
        return new Side(new PricesByTransform(PriceTables.newFile(directory, name), symbols, ticks), symbols);
    }

    @Override
    public String workload() {
        return String.format(
                        Locale.ROOT, "%d batches of %,d rows into tables of %,d", BATCHES, BATCH, candidate.symbols)
                + (baseline.symbols == candidate.symbols
                        ? ""
                        : String.format(Locale.ROOT, ", beside %,d", baseline.symbols))
                + (batchesPerRead == 1 ? ", each then read" : "");
    }

    @Override
    public void baseline() throws SQLException {
        baseline.send(batchesPerRead);
    }

    @Override
    public void candidate() throws SQLException {
        candidate.send(batchesPerRead);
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
