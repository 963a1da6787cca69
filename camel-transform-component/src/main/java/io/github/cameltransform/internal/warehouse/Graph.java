package io.github.cameltransform.internal.warehouse;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Names that depend on one another, put in order. A dependency on a name that is not among them is ignored. */
public final class Graph {
    private final Map<String, List<String>> upstream = new TreeMap<>();
    private final Map<String, List<String>> downstream = new HashMap<>();
    private final List<String> order = new ArrayList<>();

    public Graph(Set<String> names, Function<String, Collection<String>> dependencies) {
        Map<String, Integer> waitingFor = new HashMap<>();
        PriorityQueue<String> ready = new PriorityQueue<>();
        for (String name : names) {
            List<String> known = dependencies.apply(name).stream()
                    .filter(names::contains)
                    .distinct()
                    .sorted()
                    .toList();
            upstream.put(name, known);
            known.forEach(other -> downstream
                    .computeIfAbsent(other, first -> new ArrayList<>())
                    .add(name));
            waitingFor.put(name, known.size());
            if (known.isEmpty()) {
                ready.add(name);
            }
        }
        while (!ready.isEmpty()) {
            String name = ready.remove();
            order.add(name);
            for (String reader : downstreamOf(name)) {
                if (waitingFor.merge(reader, -1, Integer::sum) == 0) {
                    ready.add(reader);
                }
            }
        }
    }

    public static TransformError error(String things, List<String> cycle) {
        return ErrorCode.TRANSFORM_DEPENDENCY_CYCLE.error("these " + things + " form a cycle, each using the next: "
                + String.join(" -> ", cycle) + " -> " + cycle.get(0) + ". Remove one of the links.");
    }

    /** Each after all that it depends on. Those in a cycle or behind one are left out. */
    public List<String> order() {
        return order;
    }

    public List<String> upstreamOf(String name) {
        return upstream.getOrDefault(name, List.of());
    }

    public List<String> downstreamOf(String name) {
        return downstream.getOrDefault(name, List.of());
    }

    /** The names, with all that they depend on. */
    public Set<String> withAncestors(Collection<String> names) {
        Set<String> all = new HashSet<>(names);
        Deque<String> open = new ArrayDeque<>(names);
        while (!open.isEmpty()) {
            upstreamOf(open.remove()).stream().filter(all::add).forEach(open::add);
        }
        return all;
    }

    /** Cycles that share no name; at least one, unless the order is whole. */
    public List<List<String>> cycles() {
        Set<String> ordered = new HashSet<>(order);
        Set<String> seen = new HashSet<>(ordered);
        List<List<String>> cycles = new ArrayList<>();
        for (String start : upstream.keySet()) {
            List<String> path = new ArrayList<>();
            String name = start;
            // Whatever is not in the order depends on something else that is not.
            while (seen.add(name)) {
                path.add(name);
                name = upstreamOf(name).stream()
                        .filter(other -> !ordered.contains(other))
                        .findFirst()
                        .orElseThrow();
            }
            if (path.contains(name)) {
                cycles.add(path.subList(path.indexOf(name), path.size()));
            }
        }
        return cycles;
    }
}
