package io.github.cameltransform.internal.warehouse.models;

import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.warehouse.Graph;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Hands models to workers, each once all that it reads has its outcome. */
final class BuildScheduler {
    private final Graph graph;
    private final Set<String> chosen;
    private final Map<String, Integer> waitingFor = new HashMap<>();
    private final Deque<String> ready = new ArrayDeque<>();
    private int unfinished;

    /** The chosen keys include their ancestors. */
    BuildScheduler(Graph graph, Set<String> chosen) {
        this.graph = graph;
        this.chosen = chosen;
        this.unfinished = chosen.size();
        for (String key : graph.order()) {
            waitingFor.put(key, graph.upstreamOf(key).size());
            if (chosen.contains(key) && graph.upstreamOf(key).isEmpty()) {
                ready.add(key);
            }
        }
    }

    /** Works until nothing is left. If the work throws, the other workers stop too. */
    boolean work(Consumer<String> build) {
        try {
            for (Optional<String> key = next(); key.isPresent(); key = next()) {
                build.accept(key.get());
                finish(key.get());
            }
            return true;
        } finally {
            end();
        }
    }

    private synchronized Optional<String> next() {
        while (ready.isEmpty() && unfinished > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Workspace.abandoned();
            }
        }
        return unfinished > 0 ? Optional.of(ready.remove()) : Optional.empty();
    }

    private synchronized void finish(String key) {
        unfinished--;
        for (String reader : graph.downstreamOf(key)) {
            if (waitingFor.merge(reader, -1, Integer::sum) == 0 && chosen.contains(reader)) {
                ready.add(reader);
            }
        }
        notifyAll();
    }

    private synchronized void end() {
        unfinished = 0;
        notifyAll();
    }
}
