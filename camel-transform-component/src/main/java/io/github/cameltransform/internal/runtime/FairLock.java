package io.github.cameltransform.internal.runtime;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Lets one run through at a time, in order of arrival. Those that wait hold no turn of their engine's. */
public final class FairLock {
    private final Semaphore permit = new Semaphore(1, true);

    /** The subject is what the gate guards, for the error of a wait that outlasts the timeout. */
    public <T> T pass(Object subject, Workspace workspace, Supplier<T> work) {
        AtomicBoolean through = new AtomicBoolean(!permit.hasQueuedThreads() && permit.tryAcquire());
        try {
            if (!through.get()) {
                await(subject, workspace, through);
            }
            return work.get();
        } finally {
            if (through.get()) {
                permit.release();
            }
        }
    }

    private void await(Object subject, Workspace workspace, AtomicBoolean through) {
        workspace.giveUpTurn();
        try {
            workspace.whileBlockedOn(() -> {}, () -> through.getAndSet(acquire()));
        } catch (TransformException stop) {
            throw stop.error().code() != ErrorCode.TRANSFORM_LIMIT_EXCEEDED
                    ? stop
                    : ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                            .error(subject + " was still busy with earlier work when the timeout had passed."
                                    + " Send the message again, or raise timeout (--timeout).")
                            .withReason("LOCKED")
                            .exception();
        }
        workspace.resume();
    }

    private boolean acquire() {
        try {
            permit.acquire();
            return true;
        } catch (InterruptedException runMustStop) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
