package io.github.cameltransform.internal.format.xml;

import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.internal.format.lines.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.xml.stream.XMLStreamReader;

/** Writes one element as {@link Tokens}, an event at a time, and adds what it holds to its {@link Shape}. */
final class ElementRecorder {
    /** An element that has started and not ended. */
    private static final class Open {
        Shape shape;
        boolean isNil;
        boolean hasMembers;
        boolean hasText;

        Open(Shape shape) {
            this.shape = shape;
        }
    }

    private final XmlCursor cursor;
    private final Tokens out;
    private final Function<Shape, String> cureForSize;
    private final List<Open> open = new ArrayList<>();
    private int depth;
    private int start;
    private int afterLastTag;
    private int nameCharacters;
    private int ceiling;

    ElementRecorder(XmlCursor cursor, Tokens out, Function<Shape, String> cureForSize) {
        this.cursor = cursor;
        this.out = out;
        this.cureForSize = cureForSize;
    }

    /** At the element's start tag. */
    void begin(Shape shape) {
        start = out.size();
        nameCharacters = 0;
        ceiling = Line.MAX_CHARACTERS;
        push(shape);
    }

    /** False once the element has ended. */
    boolean accept(XmlCursor.Event event) {
        Open element = open.get(depth - 1);
        if (event == XmlCursor.Event.TEXT) {
            text(element);
        } else if (event == XmlCursor.Event.START) {
            element.hasMembers = true;
            endText(element);
            String name = cursor.event().getLocalName();
            Shape child = element.shape.child(name);
            member(child, name);
            push(child);
        } else {
            endText(element);
            out.put(Tokens.END);
            afterLastTag = out.size();
            depth--;
        }
        if (out.size() - start + nameCharacters > ceiling) {
            throw cursor.invalid("an element passes the ceiling of " + ceiling + " bytes of names and text. "
                    + cureForSize.apply(open.get(0).shape));
        }
        return depth > 0;
    }

    private void push(Shape shape) {
        if (depth == open.size()) {
            open.add(new Open(shape));
        }
        Open element = open.get(depth++);
        element.shape = shape;
        element.isNil = false;
        element.hasMembers = false;
        element.hasText = false;
        shape.occur();
        XMLStreamReader tag = cursor.event();
        for (int i = 0, count = tag.getAttributeCount(); i < count; i++) {
            if (cursor.isNilMarker(i)) {
                element.isNil =
                        Set.of("true", "1").contains(tag.getAttributeValue(i).strip());
            } else {
                String name = tag.getAttributeLocalName(i);
                member(shape.attribute(requireNonNullElse(tag.getAttributePrefix(i), ""), name), name);
                out.putText(tag.getAttributeValue(i));
                element.hasMembers = true;
            }
        }
        afterLastTag = out.size();
    }

    private void member(Shape member, String name) {
        if (member.isTreeFull()) {
            throw cursor.invalid("the rows pass the ceiling of " + Shape.MAX_SHAPES
                    + " different paths within them. If their names are data, make them the values of an attribute.");
        }
        out.put(Tokens.FIRST_MEMBER + member.index());
        nameCharacters += name.length();
    }

    private void text(Open element) {
        if (element.isNil) {
            return;
        }
        XMLStreamReader text = cursor.event();
        char[] characters = text.getTextCharacters();
        int first = text.getTextStart();
        int length = text.getTextLength();
        element.hasText = element.hasText || (length > 0 && characters[first] > ' ') || !text.isWhiteSpace();
        if (out.size() == afterLastTag) {
            out.put(Tokens.TEXT);
        }
        if (!out.putCharacters(characters, first, length)) {
            // One such character doubles the heap that the whole value takes.
            ceiling = Line.MAX_CHARACTERS / 2;
        }
    }

    // White space alone is layout, unless it is all that an element has.
    private void endText(Open element) {
        if (element.hasMembers && !element.hasText) {
            out.truncate(afterLastTag);
        } else if (out.size() > afterLastTag) {
            out.put(0);
        }
    }
}
