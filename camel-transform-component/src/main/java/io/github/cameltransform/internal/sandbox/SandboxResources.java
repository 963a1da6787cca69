package io.github.cameltransform.internal.sandbox;

import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.util.concurrent.Executor;

/** What an engine's runs draw on. */
public record SandboxResources(ScratchSpace scratch, SandboxPool warm, FreshConnectionPool fresh)
        implements AutoCloseable {
    public static SandboxResources of(ScratchSpace scratch, int maxConcurrentRuns, Executor threads) {
        FreshConnectionPool fresh = new FreshConnectionPool(threads);
        // Two for each verified run, and a few for runs of other kinds.
        return new SandboxResources(scratch, new SandboxPool(scratch, fresh, 2 * maxConcurrentRuns + 2), fresh);
    }

    @Override
    public void close() {
        try (fresh) {
            warm.close();
        }
    }
}
