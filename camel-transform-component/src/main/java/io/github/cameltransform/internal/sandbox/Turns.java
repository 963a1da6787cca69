package io.github.cameltransform.internal.sandbox;

import java.util.ArrayDeque;
import java.util.Deque;

/** Lets a few runs go at once, in order of arrival. Unlike a semaphore's, a waiter can look up and keep its place. */
final class Turns {
    private final int most;
    private final long patienceMillis;
    private final Deque<Thread> queue = new ArrayDeque<>();
    private int taken;

    Turns(int most, long patienceMillis) {
        this.most = most;
        this.patienceMillis = patienceMillis;
    }

    /** Waits for a turn. The checkpoint is called first and then at intervals, and ends the wait by throwing. */
    void take(Runnable checkpoint) throws InterruptedException {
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

    synchronized void giveBack() {
        taken--;
        notifyAll();
    }

    synchronized int taken() {
        return taken;
    }

    synchronized int waiting() {
        return queue.size();
    }

    /** Returns once nobody has a turn or waits for one, even if the thread is interrupted. */
    synchronized void awaitIdle() {
        boolean interrupted = false;
        while (taken > 0 || !queue.isEmpty()) {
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

    @SuppressWarnings("WaitNotInLoop") // The loop is in take, which runs the checkpoint outside the monitor.
    private synchronized boolean takeOrWait(Thread caller) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (taken < most && caller.equals(queue.peek())) {
            queue.remove();
            taken++;
            return true;
        }
        wait(patienceMillis);
        return false;
    }
}
