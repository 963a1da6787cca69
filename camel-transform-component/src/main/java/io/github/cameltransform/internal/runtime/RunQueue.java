package io.github.cameltransform.internal.runtime;

import java.util.ArrayDeque;
import java.util.Deque;

/** Lets a few runs go at once, in order of arrival. Unlike a semaphore's, a waiter can look up and keep its place. */
final class RunQueue {
    private final int most;
    private final long patienceMillis;
    private final Deque<Thread> arriving = new ArrayDeque<>();
    private final Deque<Thread> resuming = new ArrayDeque<>();
    private int taken;
    private int runs;

    RunQueue(int most, long patienceMillis) {
        this.most = most;
        this.patienceMillis = patienceMillis;
    }

    /** One run's claim, from its arrival to its end. One thread at a time uses it. */
    final class Turn implements AutoCloseable {
        private boolean held;

        /** Waits. The checkpoint is called first and then at intervals, and ends the wait by throwing. */
        void take(Runnable checkpoint) {
            takeThrough(arriving, checkpoint);
        }

        /** Goes before the runs that have had no turn yet, since this one now holds what others wait for. */
        void takeAgain(Runnable checkpoint) {
            takeThrough(resuming, checkpoint);
        }

        private void takeThrough(Deque<Thread> queue, Runnable checkpoint) {
            try {
                await(queue, checkpoint);
                held = true;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Workspace.interrupted("its thread was interrupted").exception();
            }
        }

        void giveBack() {
            synchronized (RunQueue.this) {
                taken -= held ? 1 : 0;
                held = false;
                RunQueue.this.notifyAll();
            }
        }

        @Override
        public void close() {
            synchronized (RunQueue.this) {
                runs--;
                giveBack();
            }
        }
    }

    synchronized Turn arrive() {
        runs++;
        return new Turn();
    }

    private void await(Deque<Thread> queue, Runnable checkpoint) throws InterruptedException {
        Thread caller = Thread.currentThread();
        synchronized (this) {
            queue.add(caller);
        }
        try {
            do {
                checkpoint.run();
            } while (!takeOrWait(caller));
        } finally {
            synchronized (this) {
                queue.remove(caller);
                notifyAll();
            }
        }
    }

    synchronized int taken() {
        return taken;
    }

    synchronized int waiting() {
        return runs - taken;
    }

    /** Returns once every run has ended, even if the thread is interrupted. */
    synchronized void awaitIdle() {
        boolean interrupted = false;
        while (runs > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is in await, which runs the checkpoint outside the monitor.
    private synchronized boolean takeOrWait(Thread caller) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Deque<Thread> queue = resuming.isEmpty() ? arriving : resuming;
        if (taken < most && caller.equals(queue.peek())) {
            queue.remove();
            taken++;
            return true;
        }
        wait(patienceMillis);
        return false;
    }
}
