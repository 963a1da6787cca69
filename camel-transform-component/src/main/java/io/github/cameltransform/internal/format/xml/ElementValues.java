package io.github.cameltransform.internal.format.xml;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.cameltransform.internal.format.spi.Cell;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns recorded elements into values, in the form that their {@link Shape} has at the end of the data. */
final class ElementValues {
    private ElementValues() {}

    /** Takes the members of an element. */
    interface Members {
        /** The value is JSON if the member is an object, and else its text. */
        void accept(Shape member, @Nullable String value);
    }

    /** The items of a member that repeats. */
    static final class Array {
        private final StringBuilder json = new StringBuilder();

        void add(Shape item, @Nullable String value) {
            append(json.append(json.isEmpty() ? '[' : ','), item, value);
        }

        int length() {
            return json.length();
        }

        String json() {
            return json.append(']').toString();
        }
    }

    static @Nullable Cell cell(Shape shape, @Nullable String value) {
        return value == null ? null : new Cell(shape.isObject() ? Cell.Kind.JSON : Cell.Kind.UNTYPED, value);
    }

    /** Of one attribute or element: its text, or JSON if it is an object. Null if it is empty. */
    static @Nullable String value(Shape shape, Tokens in) {
        if (shape.isAttribute()) {
            return in.nextText();
        }
        if (shape.isObject()) {
            return object(shape, in);
        }
        if (in.next() == Tokens.END) {
            return null;
        }
        String text = in.nextText();
        in.next();
        return withoutLayout(text);
    }

    /** Hands over the element's members, and gives its own text. */
    static @Nullable String read(Shape shape, Tokens in, Members members) {
        StringBuilder text = null;
        boolean hasChildren = false;
        boolean preserve = false;
        for (int token = in.next(); token != Tokens.END; token = in.next()) {
            if (token == Tokens.TEXT) {
                text = text == null ? new StringBuilder(in.nextText()) : text.append(in.nextText());
            } else {
                Shape member = shape.members().get(token - Tokens.FIRST_MEMBER);
                String value = value(member, in);
                hasChildren |= !member.isAttribute();
                preserve |= member.isAttribute() && member.isXmlSpace() && "preserve".equals(value);
                members.accept(member, value);
            }
        }
        return text == null
                ? null
                : preserve ? text.toString() : hasChildren ? text.toString().trim() : withoutLayout(text.toString());
    }

    private static @Nullable String object(Shape shape, Tokens in) {
        StringBuilder json = new StringBuilder();
        Map<Shape, Array> arrays = new LinkedHashMap<>();
        String text = read(shape, in, (member, value) -> {
            if (member.isArray()) {
                arrays.computeIfAbsent(member, first -> new Array()).add(member, value);
            } else {
                append(key(json, shape.nameOf(member)), member, value);
            }
        });
        arrays.forEach((member, items) -> key(json, shape.nameOf(member)).append(items.json()));
        if (text != null) {
            quote(key(json, shape.textName()), text);
        }
        return json.isEmpty() ? null : json.append('}').toString();
    }

    private static StringBuilder key(StringBuilder object, String name) {
        return quote(object.append(object.isEmpty() ? '{' : ','), name).append(':');
    }

    private static void append(StringBuilder json, Shape shape, @Nullable String value) {
        if (value == null || shape.isObject()) {
            json.append(value);
        } else {
            quote(json, value);
        }
    }

    private static StringBuilder quote(StringBuilder json, String text) {
        JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
        return json.append('"');
    }

    // A pretty-printer may put text on lines of its own between the tags. Any other white space is data.
    private static @Nullable String withoutLayout(String text) {
        if (text.isEmpty()) {
            return null;
        }
        if (text.charAt(0) > ' ') {
            return text;
        }
        int firstBreak = text.indexOf('\n');
        if (firstBreak < 0
                || !text.substring(0, firstBreak).trim().isEmpty()
                || !text.substring(text.lastIndexOf('\n')).trim().isEmpty()) {
            return text;
        }
        String content = text.trim();
        return content.isEmpty() ? null : content;
    }
}
