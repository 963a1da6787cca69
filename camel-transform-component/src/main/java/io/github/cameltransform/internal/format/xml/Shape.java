package io.github.cameltransform.internal.format.xml;

import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What all the elements or attributes at one path have held. Once the last page is read, it says how each of them is
 * written, so that a column has the same form in every row.
 */
final class Shape {
    static final int MAX_SHAPES = 50_000;

    private final String prefix;
    private final String localName;
    private final boolean isAttribute;
    private final int index;
    private final AtomicInteger shapesInTree;
    private final List<Shape> members = new ArrayList<>();
    private final Map<String, Shape> children = new HashMap<>();
    private final Map<String, Shape> attributes = new HashMap<>();

    /** The first attribute with this one's local name, which counts the occurrences of them all. */
    private Shape namesake = this;

    private int nextMember;
    private long occurrences;
    private long lastParent = -1;
    private boolean repeats;
    private @Nullable Set<String> childKeys;
    private @Nullable String textName;

    private Shape(String prefix, String localName, boolean isAttribute, int index, AtomicInteger shapesInTree) {
        this.prefix = prefix;
        this.localName = localName;
        this.isAttribute = isAttribute;
        this.index = index;
        this.shapesInTree = shapesInTree;
    }

    static Shape root(AtomicInteger shapesInTree) {
        return new Shape("", "", false, 0, shapesInTree);
    }

    /** Another element of this shape starts. */
    void occur() {
        occurrences++;
        nextMember = 0;
    }

    /** The current element has a child of this name. */
    Shape child(String name) {
        Shape child = expected("", name, false);
        child = child == null ? children.get(name) : child;
        if (child == null) {
            child = add("", name, false);
            children.put(name, child);
        }
        child.occurIn(this);
        nextMember = child.index + 1;
        return child;
    }

    /** The current element has this attribute. */
    Shape attribute(String prefix, String name) {
        String key = prefix.isEmpty() ? name : prefix + ":" + name;
        Shape attribute = expected(prefix, name, true);
        attribute = attribute == null ? attributes.get(key) : attribute;
        if (attribute == null) {
            attribute = add(prefix, name, true);
            attributes.put(key, attribute);
            attribute.namesake = requireNonNullElse(attributes.putIfAbsent("*:" + name, attribute), attribute);
        }
        attribute.namesake.occurIn(this);
        nextMember = attribute.index + 1;
        return attribute;
    }

    // Members mostly come in the order in which they first did, which saves looking them up.
    private @Nullable Shape expected(String prefix, String name, boolean attribute) {
        if (nextMember == members.size()) {
            return null;
        }
        Shape next = members.get(nextMember);
        return next.isAttribute == attribute && next.localName.equals(name) && next.prefix.equals(prefix) ? next : null;
    }

    private void occurIn(Shape parent) {
        repeats |= lastParent == parent.occurrences;
        lastParent = parent.occurrences;
    }

    private Shape add(String prefix, String name, boolean attribute) {
        shapesInTree.incrementAndGet();
        Shape member = new Shape(prefix, name, attribute, members.size(), shapesInTree);
        members.add(member);
        return member;
    }

    boolean isTreeFull() {
        return shapesInTree.get() > MAX_SHAPES;
    }

    /** The attributes and children, in order of first appearance. */
    List<Shape> members() {
        return members;
    }

    /** Its place among its parent's members. */
    int index() {
        return index;
    }

    boolean isAttribute() {
        return isAttribute;
    }

    boolean isArray() {
        return repeats && !isAttribute;
    }

    boolean isObject() {
        return !members.isEmpty();
    }

    boolean isXmlSpace() {
        return prefix.equals("xml") && localName.equals("space");
    }

    /** A member's column or key. An attribute's prefix is kept only if some element has two of one local name. */
    String nameOf(Shape member) {
        if (!member.isAttribute) {
            return member.localName;
        }
        if (member.namesake.repeats && !member.prefix.isEmpty()) {
            return member.prefix + ":" + member.localName;
        }
        if (childKeys == null) {
            childKeys = Names.keys(List.copyOf(children.keySet()));
        }
        return childKeys.contains(Names.key(member.localName)) ? "@" + member.localName : member.localName;
    }

    /** The column or key of the element's own text. */
    String textName() {
        if (textName == null) {
            textName =
                    members.stream().anyMatch(member -> member.localName.equalsIgnoreCase("text")) ? "#text" : "text";
        }
        return textName;
    }

    /** The steps down to the first element that repeats, which may be what the rows really are. */
    Optional<String> pathToRepeated() {
        return members.stream()
                .filter(member -> !member.isAttribute)
                .sorted(Comparator.comparingLong((Shape member) -> member.occurrences)
                        .reversed())
                .flatMap(child -> (child.repeats ? Optional.of("") : child.pathToRepeated())
                        .map(rest -> "/" + child.localName + rest).stream())
                .findFirst();
    }
}
