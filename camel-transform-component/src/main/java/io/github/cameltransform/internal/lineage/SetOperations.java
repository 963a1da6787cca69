package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the columns of a UNION, an INTERSECT or an EXCEPT from those of its sides. */
final class SetOperations {
    private SetOperations() {}

    static Shape combine(String kind, Shape left, Shape right) {
        Feeds rows = left.rows().plus(right.rows());
        return switch (kind) {
            case "UNION_BY_NAME" -> new Shape(byName(left, right), rows);
            case "UNION" -> new Shape(byPosition(left, right), rows);
            case "EXCEPT" -> new Shape(left.slots(), rows.plus(left.values()).plus(right.values()));
            default ->
                new Shape(byPosition(left, right), rows.plus(left.values()).plus(right.values()));
        };
    }

    private static List<Slot> byPosition(Shape left, Shape right) {
        List<Slot> slots = new ArrayList<>();
        boolean placeIsKnown = true;
        for (Slot slot : left.slots()) {
            placeIsKnown &= slot.isOne();
            Feeds other = placeIsKnown ? right.feedsAt(slots.size()) : Feeds.anyOf(Shape.feedsOf(right.slots()));
            slots.add(slot.fedBy(slot.feeds().plus(other)));
        }
        return slots;
    }

    private static List<Slot> byName(Shape left, Shape right) {
        List<Slot> both =
                Stream.concat(left.slots().stream(), right.slots().stream()).toList();
        boolean allKnown =
                both.stream().allMatch(slot -> slot.isOne() && !slot.name().isEmpty());
        Set<String> seen = new HashSet<>();
        List<Slot> slots = new ArrayList<>();
        for (Slot slot : both) {
            if (slot.name().isEmpty() || !slot.isOne()) {
                slots.add(Slot.any(Feeds.anyOf(Shape.feedsOf(both))));
            } else if (seen.add(Names.key(slot.name()))) {
                Slot merged = slot.fedBy(sideOf(left, slot.name()).plus(sideOf(right, slot.name())));
                slots.add(allKnown ? merged : merged.perhaps());
            }
        }
        return slots;
    }

    private static Feeds sideOf(Shape side, String name) {
        Feeds feeds = Feeds.anyOf(Shape.feedsOf(side.candidates(name)));
        return side.surelyHas(name) ? feeds : feeds.inDoubt();
    }
}
