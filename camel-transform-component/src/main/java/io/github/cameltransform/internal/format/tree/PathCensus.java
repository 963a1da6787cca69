package io.github.cameltransform.internal.format.tree;

import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a document has at each of its paths, in bounded memory. A reader calls {@link #enter} and {@link #leave} around each
 * part, and says which parts could be rows and which are plain values. A step is spelled as the format spells it in a path, with
 * its separator: {@code .orders}, {@code [*]}, {@code /line}.
 */
public final class PathCensus {
    // Keys that are data make a path each. The narrower bounds keep them from using up the room of the rest of the
    // document.
    private static final int MOST_PATHS = 30_000;
    private static final int MOST_AT_ONE_DEPTH = 5_000;
    private static final int MOST_CHILDREN = 2_000;
    private static final int LONGEST_STEP = 200;
    private static final int MOST_LISTED = 12;

    private final Node root;
    private final Map<Integer, Integer> pathsAtDepth = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private Node current;
    /** How far the reader is inside a part that there was no room for. */
    private int uncounted;

    private boolean complete = true;

    /** One path. */
    public static final class Node {
        private final @Nullable Node parent;
        private final String step;
        private final int depth;
        private final Map<String, Node> children = new LinkedHashMap<>(2);
        private long count;
        private long records;
        private long values;
        private long lastParent = -1;
        private boolean repeats;

        private Node(@Nullable Node parent, String step) {
            this.parent = parent;
            this.step = step;
            this.depth = parent == null ? 0 : parent.depth + 1;
        }

        public Optional<Node> parent() {
            return Optional.ofNullable(parent);
        }

        public String step() {
            return step;
        }

        /** The root's is 0. */
        public int depth() {
            return depth;
        }

        /** In order of first appearance. */
        public Collection<Node> children() {
            return Collections.unmodifiableCollection(children.values());
        }

        /** How often it was entered. */
        public long count() {
            return count;
        }

        public long records() {
            return records;
        }

        public long values() {
            return values;
        }

        /** Whether some parent has it more than once. */
        public boolean repeats() {
            return repeats;
        }

        public String path() {
            return parent == null ? step : parent.path() + step;
        }
    }

    /** The root is how every path starts, such as {@code $}; it may be empty. */
    public PathCensus(String rootStep) {
        root = new Node(null, rootStep);
        current = root;
        nodes.add(root);
    }

    public void enter(String step) {
        Node child = uncounted > 0 ? null : child(step);
        if (child == null) {
            uncounted++;
            return;
        }
        child.repeats |= child.lastParent == current.count;
        child.lastParent = current.count;
        child.count++;
        current = child;
    }

    public void leave() {
        if (uncounted > 0) {
            uncounted--;
        } else {
            current = current.parent().orElseThrow();
        }
    }

    /** The current part could be a row. */
    public void countRecord() {
        current.records += uncounted > 0 ? 0 : 1;
    }

    /** The current part is a plain value. */
    public void countValue() {
        current.values += uncounted > 0 ? 0 : 1;
    }

    /** Where the reader is; nothing, inside a part that there was no room for. */
    public Optional<Node> current() {
        return Optional.of(current).filter(node -> uncounted == 0);
    }

    public Node root() {
        return root;
    }

    /** False if the document has more paths than were counted. */
    public boolean isComplete() {
        return complete;
    }

    /** Every path, in order of first appearance. */
    public Stream<Node> paths() {
        return nodes.stream();
    }

    /** The paths that have records: the one with the most first, and the shortest in a tie. */
    public List<Node> recordPaths() {
        return paths().filter(node -> node.records > 0)
                .sorted(Comparator.comparingLong(Node::records).reversed().thenComparingInt(Node::depth))
                .toList();
    }

    /** For a message, such as {@code $.a[*] (3 records), $.b (1 record)}. A long list is cut short. */
    public static String describe(List<Node> paths) {
        String shown = paths.stream()
                .limit(MOST_LISTED)
                .map(node -> node.path() + (node.records > 0 ? " (" + Names.counted(node.records, "record") + ")" : ""))
                .collect(Collectors.joining(", "));
        return paths.isEmpty()
                ? "none"
                : shown + (paths.size() > MOST_LISTED ? " and " + (paths.size() - MOST_LISTED) + " more" : "");
    }

    private @Nullable Node child(String step) {
        Node child = current.children.get(step);
        if (child != null) {
            return child;
        }
        if (nodes.size() == MOST_PATHS
                || current.children.size() == MOST_CHILDREN
                || step.length() > LONGEST_STEP
                || pathsAtDepth.getOrDefault(current.depth, 0) == MOST_AT_ONE_DEPTH) {
            complete = false;
            return null;
        }
        child = new Node(current, step);
        current.children.put(step, child);
        pathsAtDepth.merge(current.depth, 1, Integer::sum);
        nodes.add(child);
        return child;
    }
}
