package io.github.cameltransform.internal.format.json;

import static io.github.cameltransform.internal.format.json.JsonCensus.stepOf;

import io.github.cameltransform.internal.format.tree.PathCensus.Node;
import io.github.cameltransform.internal.support.Texts;
import java.util.ArrayList;
import java.util.List;

/** What the objects around a document's rows hold: plain values, which a row can carry, and the rest. */
final class EnclosingValues {
    private final List<JsonPath> carried = new ArrayList<>();
    private final List<JsonPath> others = new ArrayList<>();

    EnclosingValues(JsonCensus census, JsonPath records) {
        for (int depth = records.length() - 1; depth >= 0; depth--) {
            JsonPath object = records.first(depth);
            JsonPath.Step towardsRows = records.step(depth);
            for (Node child : census.find(object).map(Node::children).orElse(List.of())) {
                JsonPath.Step step = stepOf(child);
                if (towardsRows instanceof JsonPath.Key && !step.equals(towardsRows)) {
                    add(child, object.then(step));
                } else if (step instanceof JsonPath.Key
                        && !step.equals(towardsRows)
                        && towardsRows != JsonPath.Wildcard.VALUES) {
                    others.add(object.then(step));
                }
            }
        }
    }

    /** The nearest to the rows first. */
    List<JsonPath> carried() {
        return carried;
    }

    /** Lists, and what stands beside the rows without enclosing them. */
    List<JsonPath> others() {
        return others;
    }

    private void add(Node node, JsonPath path) {
        if (!(stepOf(node) instanceof JsonPath.Key key) || key.name().isEmpty() || !Texts.isStorable(key.name())) {
            others.add(path);
        } else if (node.values() == node.count()) {
            carried.add(path);
        } else if (node.children().stream().noneMatch(child -> stepOf(child) instanceof JsonPath.Key)) {
            others.add(path);
        } else {
            node.children().forEach(child -> add(child, path.then(stepOf(child))));
        }
    }
}
