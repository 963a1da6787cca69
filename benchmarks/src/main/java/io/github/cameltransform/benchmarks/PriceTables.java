package io.github.cameltransform.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A new database in which ticks append, and quotes keep each symbol's latest price. */
interface PriceTables extends AutoCloseable {
    void insert(List<Map<String, Object>> ticks) throws SQLException;

    /** The first cell of the query's result. */
    String value(String sql) throws SQLException;

    @Override
    void close() throws SQLException;

    /** Queries that together give one tick for each symbol, in pieces that fit the default limits. */
    static List<String> filling(int symbols) {
        int piece = 250_000;
        return IntStream.iterate(0, from -> from < symbols, from -> from + piece)
                .mapToObj(from -> "SELECT 'S' || i AS symbol, 0.5::DOUBLE AS price FROM range(" + from + ", "
                        + Math.min(symbols, from + piece) + ") t(i)")
                .toList();
    }

    /** Removes what an earlier run left. */
    static Path newFile(Path directory, String name) throws IOException {
        Files.deleteIfExists(directory.resolve(name + ".duckdb.wal"));
        Files.deleteIfExists(directory.resolve(name + ".duckdb"));
        return directory.resolve(name + ".duckdb");
    }

    /** Ticks whose prices count up from the first, for symbols spread over the whole table. */
    static List<Map<String, Object>> ticks(long first, int count, int symbols) {
        // The stride is a prime, so that no symbol comes again before all have come.
        return LongStream.range(first, first + count)
                .mapToObj(n -> Map.<String, Object>of("symbol", "S" + n * 15_485_863 % symbols, "price", (double) n))
                .toList();
    }
}
