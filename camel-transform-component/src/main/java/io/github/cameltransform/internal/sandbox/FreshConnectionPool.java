package io.github.cameltransform.internal.sandbox;

import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Fresh DuckDBs, for runs that read files and for new warm sandboxes: opened between runs, and closed afterwards. Thread-safe. */
final class FreshConnectionPool implements AutoCloseable {
    /** As many as a verified run takes. */
    private static final int MOST = 2;

    private final Executor threads;
    private final Deque<CompletableFuture<Connection>> opened = new ArrayDeque<>();
    private CompletableFuture<?> closing = CompletableFuture.completedFuture(true);
    private boolean expectedBefore;
    private boolean wantedBefore;
    private boolean closed;

    FreshConnectionPool(Executor threads) {
        this.threads = threads;
    }

    /** It is not confined yet. */
    Connection take() {
        return next().orElseGet(Driver::connect);
    }

    /** One that has failed may still hold files, which must go before its directory does. */
    void discard(Session used, Sandbox.Health health) {
        if (health != Sandbox.Health.HEALTHY || !closeLater(used)) {
            used.close();
        }
    }

    private synchronized boolean closeLater(Session used) {
        if (closed || !closing.isDone()) {
            return false;
        }
        closing = CompletableFuture.runAsync(used::close, threads);
        return true;
    }

    /** The engine's first run finds nothing warm, so its DuckDBs are opened while it is planned. */
    synchronized void expect(int count) {
        if (!expectedBefore) {
            expectedBefore = true;
            openUpTo(count);
        }
    }

    /** After a run that took some. A process that has had only one such run may never have another. */
    synchronized void replace() {
        if (wantedBefore) {
            openUpTo(MOST);
        }
        wantedBefore = true;
    }

    private void openUpTo(int count) {
        while (!closed && opened.size() < count) {
            opened.add(CompletableFuture.supplyAsync(Driver::connect, threads));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        closing.exceptionally(nothingLeftToDo -> null).join();
        while (!opened.isEmpty()) {
            next().map(Session::new).ifPresent(Session::close);
        }
    }

    private Optional<Connection> next() {
        CompletableFuture<Connection> first;
        synchronized (this) {
            first = opened.poll();
        }
        return first == null
                ? Optional.empty()
                : first.thenApply(Optional::of)
                        .exceptionally(triedAgainByTheRun -> Optional.empty())
                        .join();
    }
}
