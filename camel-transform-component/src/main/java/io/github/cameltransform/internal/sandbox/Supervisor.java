package io.github.cameltransform.internal.sandbox;

import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.TransformException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Runs each job on a thread of the engine's while the caller's thread watches its ceilings. */
public final class Supervisor implements AutoCloseable {
    /** DuckDB recurses through a chain of steps, and a native overflow kills the process. Untouched stack costs nothing. */
    private static final long STACK_BYTES = 256L << 20;

    private static final long WATCH_MILLIS = 25;

    private final ScratchSpace scratch;
    private final int maxConcurrentRuns;
    private final Semaphore turns;
    private final ExecutorService threads = Executors.newCachedThreadPool(Supervisor::newThread);
    private volatile boolean closed;

    public Supervisor(ScratchSpace scratch, int maxConcurrentRuns) {
        this.scratch = scratch;
        this.maxConcurrentRuns = maxConcurrentRuns;
        this.turns = new Semaphore(maxConcurrentRuns, true);
    }

    /** Waits for a turn, then for the job. When this returns or throws, the job's workspace is gone. */
    public <T> T run(Limits limits, Function<Workspace, T> job) {
        try {
            turns.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Workspace.interrupted("its thread was interrupted").exception();
        }
        try {
            if (closed) {
                throw Workspace.interrupted("the engine has stopped").exception();
            }
            Workspace workspace = new Workspace(scratch, limits, threads);
            return watch(workspace, threads.submit(() -> {
                try (workspace) {
                    return job.apply(workspace);
                }
            }));
        } finally {
            turns.release();
        }
    }

    /** Cancels the runs under way, and waits until they have cleaned up. */
    @Override
    public void close() {
        closed = true;
        turns.acquireUninterruptibly(maxConcurrentRuns);
        threads.shutdown();
        turns.release(maxConcurrentRuns);
    }

    private <T> T watch(Workspace workspace, Future<T> job) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return job.get(WATCH_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    if (closed) {
                        workspace.interrupt("the engine is stopping");
                    }
                    workspace.enforceCeilings();
                } catch (InterruptedException e) {
                    interrupted = true;
                    workspace.interrupt("its thread was interrupted");
                } catch (ExecutionException e) {
                    throw typed(requireNonNullElse(e.getCause(), e));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static TransformException typed(Throwable failure) {
        if (failure instanceof TransformException typed) {
            return typed;
        }
        if (failure instanceof DuckDbException refusal) {
            return refusal.toError("the run").exception();
        }
        TransformException unexpected = ErrorCode.RUN_EXECUTION_FAILED
                .error("INTERNAL_ERROR: the engine failed with " + failure + ". Please report it with the recipe.")
                .withReason("INTERNAL_ERROR")
                .exception();
        unexpected.initCause(failure);
        return unexpected;
    }

    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, "camel-transform", STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    }
}
