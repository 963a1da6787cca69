package io.github.cameltransform.benchmarks;

import java.nio.file.Path;
import java.sql.SQLException;

/**
 * Two ways of doing one piece of work, or one way at two sizes.
 *
 * @param slow whether to spare time by a shorter warm-up and fewer rounds
 */
record Comparison(String name, Target target, boolean slow, SetUp setUp) {
    Comparison(String name, double mostRatio, SetUp setUp) {
        this(name, new Target.AtMost(mostRatio), false, setUp);
    }

    /** Prepares the data, untimed. The directory is shared, and outlives the run so that data can be used again. */
    @FunctionalInterface
    interface SetUp {
        Contest in(Path directory) throws Exception;
    }

    /** The two sides, ready to be run any number of times. */
    interface Contest extends AutoCloseable {
        /** What is done, and to how much data. */
        String workload();

        void baseline() throws Exception;

        void candidate() throws Exception;

        /** Whether the latest outputs of the two sides agree. */
        boolean outputsAgree() throws Exception;

        @Override
        void close() throws SQLException;
    }
}
