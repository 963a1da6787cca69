package io.github.cameltransform.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class RunQueueTest {
    private final RunQueue turns = new RunQueue(1, 25);
    private final List<String> order = new CopyOnWriteArrayList<>();

    @Test
    void resumingRunsGoBeforeNewOnesAndEachKindKeepsItsOrder() {
        try (RunQueue.Turn running = turns.arrive()) {
            running.take(() -> {});
            enqueue("new 1", RunQueue.Turn::take);
            enqueue("resuming 1", RunQueue.Turn::takeAgain);
            enqueue("new 2", RunQueue.Turn::take);
            enqueue("resuming 2", RunQueue.Turn::takeAgain);
        }
        turns.awaitIdle();

        assertThat(order).containsExactly("resuming 1", "resuming 2", "new 1", "new 2");
    }

    private void enqueue(String name, BiConsumer<RunQueue.Turn, Runnable> taking) {
        CompletableFuture<String> queued = new CompletableFuture<>();
        new Thread(() -> {
                    try (RunQueue.Turn turn = turns.arrive()) {
                        taking.accept(turn, () -> queued.complete(name));
                        order.add(name);
                    }
                })
                .start();
        queued.join();
    }
}
