package io.github.cameltransform.internal.sandbox;

import java.util.concurrent.Executor;

/** What an engine's runs draw on. */
record Supplies(ScratchSpace scratch, WarmSandboxes warm, Spares spares) implements AutoCloseable {
    static Supplies of(ScratchSpace scratch, int maxConcurrentRuns, Executor threads) {
        Spares spares = new Spares(threads);
        // Two for each verified run, and a few for runs of other kinds.
        return new Supplies(scratch, new WarmSandboxes(scratch, spares, 2 * maxConcurrentRuns + 2), spares);
    }

    @Override
    public void close() {
        try (spares) {
            warm.close();
        }
    }
}
