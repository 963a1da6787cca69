package io.github.cameltransform.internal.sandbox;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * DuckDBs that stay open between runs, since opening one costs ten small runs. None may read a user's file. Each serves one
 * run at a time, and its private directory exists only then. Thread-safe.
 */
public final class SandboxPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SandboxPool.class);

    /** After a longer run, opening another costs nothing in proportion, and gives back the memory that this one took. */
    private static final Duration LONGEST_USE_KEPT = Duration.ofSeconds(1);

    private static final int SHARE_OF_MEMORY_KEPT = 64;

    private final ScratchSpace scratch;
    private final FreshConnectionPool fresh;
    private final int mostIdle;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private boolean closed;

    enum Space {
        PRIVATE_DIRECTORY,
        NONE
    }

    /** What a DuckDB was opened with, and cannot change. */
    private record Kind(long memoryBytes, long scratchBytes, int threads, RowOrder order, Space space) {}

    private record Idle(Kind kind, Session session, Optional<Path> directory) {}

    public SandboxPool(ScratchSpace scratch, int maxConcurrentRuns, Executor threads) {
        this.fresh = new FreshConnectionPool(threads);
        this.scratch = scratch;
        // Two for each verified run, and a few for runs of other kinds.
        this.mostIdle = 2 * maxConcurrentRuns + 2;
    }

    public ScratchSpace scratch() {
        return scratch;
    }

    FreshConnectionPool fresh() {
        return fresh;
    }

    /** Closing it gives it back. */
    Sandbox borrow(Limits limits, RowOrder order, Space space, Runnable checkpoint) {
        Kind kind = new Kind(limits.memoryBytes(), limits.scratchBytes(), limits.threads(), order, space);
        for (Optional<Idle> warm = take(kind); warm.isPresent(); warm = take(kind)) {
            Optional<ScratchSpace.Lease> lease = warm.get().directory().flatMap(scratch::leaseAgain);
            if (lease.isPresent() || space == Space.NONE) {
                return wrap(kind, warm.get().session(), lease, checkpoint);
            }
            warm.get().session().close();
        }
        Optional<ScratchSpace.Lease> lease = space == Space.NONE ? Optional.empty() : Optional.of(scratch.lease());
        try {
            Confinement confinement =
                    Confinement.ofRun(lease.map(ScratchSpace.Lease::directory), Set.of(), limits, order);
            return wrap(kind, Session.confine(fresh.take(), confinement), lease, checkpoint);
        } catch (RuntimeException e) {
            lease.ifPresent(ScratchSpace.Lease::close);
            throw e;
        }
    }

    @Override
    public void close() {
        try (fresh) {
            synchronized (this) {
                closed = true;
                idle.forEach(each -> each.session().close());
                idle.clear();
            }
        }
    }

    private Sandbox wrap(Kind kind, Session borrowed, Optional<ScratchSpace.Lease> lease, Runnable checkpoint) {
        Optional<Path> directory = lease.map(ScratchSpace.Lease::directory);
        long start = System.nanoTime();
        return new Sandbox(borrowed, directory, checkpoint, (session, health) -> {
            boolean brief = System.nanoTime() - start < LONGEST_USE_KEPT.toNanos();
            if (health == Sandbox.Health.HEALTHY && brief && isCleared(session, kind)) {
                lease.ifPresent(ScratchSpace.Lease::close);
                keep(new Idle(kind, session, directory))
                        .ifPresent(surplus -> surplus.session().close());
            } else {
                try (session) {
                    lease.ifPresent(ScratchSpace.Lease::close);
                }
            }
        });
    }

    private static boolean isCleared(Session session, Kind kind) {
        try {
            session.clear();
            session.holdAtMost(kind.memoryBytes() / SHARE_OF_MEMORY_KEPT);
            return true;
        } catch (SQLException e) {
            LOG.debug("A sandbox could not be cleared, and is not kept", e);
            return false;
        }
    }

    private synchronized Optional<Idle> take(Kind kind) {
        Optional<Idle> found =
                idle.stream().filter(each -> each.kind().equals(kind)).findFirst();
        found.ifPresent(idle::remove);
        return found;
    }

    /** Gives the one for which there is no room. */
    private synchronized Optional<Idle> keep(Idle returned) {
        idle.addFirst(returned);
        return closed || idle.size() > mostIdle ? Optional.of(idle.removeLast()) : Optional.empty();
    }
}
