package io.github.cameltransform.internal.runtime;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * One run's lock on a key. Within the process, runs get equal keys one at a time and in order of arrival. A run that
 * waits holds no slot of its engine's.
 */
public final class FairLock implements AutoCloseable {
    private static final long POLL_MILLIS = 20;
    private static final Map<Object, Queue> QUEUES = new HashMap<>();

    private static final class Queue {
        final Semaphore permit = new Semaphore(1, true);
        int members;
    }

    /** A lock among processes, which only the holder of the key tries to take. */
    public interface External<E extends Exception> {
        boolean tryLock() throws E;
    }

    private final Object key;
    private final Queue queue;
    private boolean held;

    /** It must be closed, whether or not it is acquired. */
    public FairLock(Object key) {
        this.key = key;
        synchronized (QUEUES) {
            queue = QUEUES.computeIfAbsent(key, first -> new Queue());
            queue.members++;
        }
    }

    /** Does one kind of work on a resource, such as "write" on a database, while no other run does that kind on it. */
    public static <T> T call(Object resource, String kind, Workspace workspace, Supplier<T> work) {
        try (FairLock lock = new FairLock(List.of(resource, kind))) {
            lock.acquire(
                    () -> true,
                    workspace,
                    () -> resource + " was still busy with earlier work when the timeout had passed."
                            + " Send the message again, or raise timeout (--timeout).");
            return work.get();
        }
    }

    /** Waits for the key and then for the external lock, for as long as the run may last. */
    public <E extends Exception> void acquire(External<E> external, Workspace workspace, Supplier<String> timedOut)
            throws E {
        held = !queue.permit.hasQueuedThreads() && queue.permit.tryAcquire();
        if (held && external.tryLock()) {
            return;
        }
        workspace.releaseSlot();
        try {
            workspace.whileBlockedOn(() -> {}, () -> held || awaitPermit());
            // Polled, because Linux takes two processes that each wait for a file the other holds for a deadlock.
            while (!external.tryLock()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
                workspace.checkpoint();
            }
            workspace.reacquireSlot();
        } catch (TransformException stop) {
            throw stop.error().code() != ErrorCode.TRANSFORM_LIMIT_EXCEEDED
                    ? stop
                    : ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                            .error(timedOut.get())
                            .withReason("LOCKED")
                            .exception();
        }
    }

    @Override
    public void close() {
        if (held) {
            queue.permit.release();
        }
        synchronized (QUEUES) {
            if (--queue.members == 0) {
                QUEUES.remove(key);
            }
        }
    }

    private boolean awaitPermit() {
        try {
            queue.permit.acquire();
            held = true;
        } catch (InterruptedException runMustStop) {
            Thread.currentThread().interrupt();
        }
        return held;
    }
}
