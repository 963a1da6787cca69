package io.github.cameltransform.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FileCleanerTest {
    @Test
    void handlesThatNobodyHoldsAreClosedWithoutPressureOnTheHeap() {
        AtomicInteger closed = new AtomicInteger();
        AtomicBoolean heldOneClosed = new AtomicBoolean();
        Object held = new Object();
        FileCleaner.closeWhenUnreachable(held, () -> heldOneClosed.set(true), 1);

        for (int i = 0; i < 10; i++) {
            FileCleaner.closeWhenUnreachable(new Object(), closed::incrementAndGet, FileCleaner.MOST_UNCOLLECTED_BYTES);
        }

        try {
            await().until(() -> closed.get() >= 8);
            assertThat(heldOneClosed).isFalse();
        } finally {
            Reference.reachabilityFence(held);
        }
    }
}
