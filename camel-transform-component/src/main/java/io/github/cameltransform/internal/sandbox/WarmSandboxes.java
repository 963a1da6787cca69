package io.github.cameltransform.internal.sandbox;

import io.github.cameltransform.api.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Sandboxes that stay open between messages. They can touch no file and hold no rows, so there is nothing to empty. Thread-safe. */
public final class WarmSandboxes implements AutoCloseable {
    private static final int MOST_IDLE = 16;

    /** What a sandbox was opened with, and cannot change. */
    private record Idle(long memoryBytes, int threads, Sandbox sandbox) {}

    private final Deque<Idle> idle = new ArrayDeque<>();

    Sandbox take(Limits limits) {
        synchronized (idle) {
            for (Iterator<Idle> each = idle.iterator(); each.hasNext(); ) {
                Idle candidate = each.next();
                if (candidate.memoryBytes() == limits.memoryBytes() && candidate.threads() == limits.threads()) {
                    each.remove();
                    return candidate.sandbox();
                }
            }
        }
        return Sandbox.warm(limits);
    }

    void giveBack(Sandbox sandbox, Limits limits) {
        synchronized (idle) {
            idle.addFirst(new Idle(limits.memoryBytes(), limits.threads(), sandbox));
            if (idle.size() > MOST_IDLE) {
                idle.removeLast().sandbox().close();
            }
        }
    }

    @Override
    public void close() {
        synchronized (idle) {
            idle.forEach(each -> each.sandbox().close());
            idle.clear();
        }
    }
}
