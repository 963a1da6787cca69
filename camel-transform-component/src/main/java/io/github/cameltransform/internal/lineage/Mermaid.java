package io.github.cameltransform.internal.lineage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Draws relations as a flowchart: a box for each, a node for each column that reaches an output, and an arrow for each feed. */
final class Mermaid {
    /**
     * All but what is plainly text. Mermaid reads a label as Markdown and HTML, and takes "direction TB" anywhere in a line
     * for a statement.
     */
    private static final Pattern MARKUP = Pattern.compile(
            "[^\\p{L}\\p{N} ,._]|(?<![\\p{L}\\p{N}])[._]|[._](?![\\p{L}\\p{N}])|(?<=direction|www| |^)[ .]");

    private final StringBuilder boxes = new StringBuilder("flowchart LR\n");
    private final StringBuilder arrows = new StringBuilder();
    private final Map<Feeds.Origin, Integer> nodes = new HashMap<>();
    private int nodeCount;

    private Mermaid() {}

    static String of(List<TracedRelation> relations) {
        Mermaid picture = new Mermaid();
        List<TracedRelation> shown = reachingOutputs(relations);
        for (int i = 0; i < shown.size(); i++) {
            picture.draw("r" + i, shown.get(i));
        }
        return picture.boxes.append(picture.arrows).toString();
    }

    private static List<TracedRelation> reachingOutputs(List<TracedRelation> relations) {
        Set<Feeds.Origin> used = new HashSet<>();
        Deque<TracedRelation> shown = new ArrayDeque<>();
        for (int i = relations.size() - 1; i >= 0; i--) {
            TracedRelation relation = relations.get(i);
            List<TracedRelation.Column> columns = relation.columns().stream()
                    .filter(column ->
                            relation.role() == TracedRelation.Role.OUTPUT || used.contains(relation.originOf(column)))
                    .toList();
            columns.forEach(column -> used.addAll(column.feeds().origins()));
            if (!columns.isEmpty()) {
                shown.addFirst(new TracedRelation(relation.name(), relation.role(), relation.description(), columns));
            }
        }
        return List.copyOf(shown);
    }

    // Ids are ours, so no name can be taken for syntax.
    private void draw(String id, TracedRelation relation) {
        boxes.append("  subgraph " + id + "[\"" + text(relation.name()) + "\"]\n");
        // A title has room for one line.
        relation.description()
                .ifPresent(description -> boxes.append("    " + id + "note[\"" + note(description) + "\"]\n    style "
                        + id + "note fill:none,stroke:none\n"));
        Map<Feeds.Origin, Integer> own = new HashMap<>();
        for (TracedRelation.Column column : relation.columns()) {
            int node = nodeCount++;
            own.put(relation.originOf(column), node);
            String label = "\"" + text(column.name())
                    + column.description().map(words -> "<br>" + note(words)).orElse("") + "\"";
            boxes.append("    c" + node
                    + (relation.role() == TracedRelation.Role.SOURCE ? "([" + label + "])" : "[" + label + "]") + "\n");
            String arrow = column.feeds().approximate() ? " -.-> c" : " --> c";
            column.feeds().origins().stream()
                    .map(nodes::get)
                    .sorted()
                    .forEach(feed -> arrows.append("  c" + feed + arrow + node + "\n"));
        }
        nodes.putAll(own);
        boxes.append("  end\n");
    }

    private static String note(String description) {
        return "<i>" + text(description) + "</i>";
    }

    private static String text(String words) {
        return MARKUP.matcher(words.replaceAll("\\p{Cc}", " "))
                .replaceAll(mark -> "#" + mark.group().codePointAt(0) + ";");
    }
}
