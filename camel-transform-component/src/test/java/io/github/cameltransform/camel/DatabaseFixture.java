package io.github.cameltransform.camel;

import org.junit.jupiter.api.AfterEach;

/** Routes on a database file. */
abstract class DatabaseFixture extends RouteFixture {
    static final String TICKS = "create table ticks (symbol String, price Int32);";

    /** Keeps {@code quotes}, the latest price of each symbol in {@link #TICKS}. */
    static final String QUOTES = """
            create table quotes (symbol String, price Int32, primary key (symbol));
            create transform latest into quotes as select symbol, price from ticks;
            """;

    @Override
    @AfterEach
    void nothingIsLeftInScratch() {
        // An open database keeps a directory to spill in.
        context.stop();
        super.nothingIsLeftInScratch();
    }

    String on(String operation) {
        return "transform:" + operation + "?database=" + directory.resolve("prices.duckdb");
    }

    String execute(String statements) {
        return text(on("execute") + "&allowWrites=true", statements);
    }
}
