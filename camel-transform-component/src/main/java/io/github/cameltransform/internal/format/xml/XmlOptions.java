package io.github.cameltransform.internal.format.xml;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.support.Texts;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A source's {@code xml} member.
 *
 * @param records the local names from the root down to a row
 * @param allowEmpty whether the rows' parent may hold other things and no row
 * @param statedEncoding overrules the document's declaration
 */
record XmlOptions(List<String> records, List<Carried> carry, boolean allowEmpty, Optional<Charset> statedEncoding)
        implements FormatOptions.Group {
    private static final String ANY = "*";
    static final XmlOptions DEFAULTS = new XmlOptions(List.of(ANY, ANY), List.of(), false, Optional.empty());

    private static final String NAME = "[A-Za-z_\\P{ASCII}][\\w.\\-\\P{ASCII}]*+";
    private static final Pattern STEP = Pattern.compile("(@?)(?:" + NAME + ":)?(" + NAME + ")");

    /**
     * A column from outside the row.
     *
     * @param depth how many steps of the records' path lead to the enclosing element
     * @param steps from that element down to the value. An attribute is the last, and starts with {@code @}
     */
    record Carried(String column, String path, int depth, List<String> steps) {
        boolean isAttribute() {
            return steps.get(steps.size() - 1).startsWith("@");
        }

        String absolutePath(XmlOptions options) {
            return "/" + String.join("/", options.records().subList(0, depth)) + "/" + String.join("/", steps);
        }
    }

    static XmlOptions in(FormatOptions options) {
        return options.find(XmlOptions.class).orElse(DEFAULTS);
    }

    boolean statesRecords() {
        return !records.equals(DEFAULTS.records);
    }

    String recordsPath() {
        return "/" + String.join("/", records);
    }

    /** Whether an element with this name, and so many above it, is on the way to the rows. */
    boolean leadsToRows(int depth, String name) {
        return matches(records.get(depth), name);
    }

    static XmlOptions read(Member member) {
        Member.Members xml = member.members("records", "carry", "allow_empty", "encoding");
        List<String> records = xml.optional("records").map(XmlOptions::records).orElse(DEFAULTS.records);
        return new XmlOptions(
                records,
                xml.optional("carry")
                        .map(carry -> carry.entries((column, path) -> carried(column, path, records)))
                        .orElse(List.of()),
                xml.optional("allow_empty").map(Member::flag).orElse(false),
                xml.optional("encoding").map(Member::charset));
    }

    private static List<String> records(Member member) {
        String path = member.text();
        if (!path.startsWith("/") || path.contains("@")) {
            throw member.invalid(
                    "is " + path + ", but must name the elements from the root down, as in /orders/order.");
        }
        return Stream.of(path.substring(1).split("/", -1))
                .map(step -> localName(step, member))
                .toList();
    }

    private static Carried carried(String column, Member member, List<String> records) {
        if (column.isEmpty() || !Texts.isStorable(column)) {
            throw member.invalid("cannot name a column. Rename it.");
        }
        String path = member.text();
        List<String> steps = new ArrayList<>(path.startsWith("/") ? List.of() : records);
        for (String step : path.replaceFirst("^/", "").split("/", -1)) {
            if (!steps.isEmpty() && steps.get(steps.size() - 1).startsWith("@")) {
                throw member.invalid("goes on after an attribute. End it there.");
            } else if (!step.equals("..")) {
                steps.add(localName(step, member));
            } else if (steps.size() > 1) {
                steps.remove(steps.size() - 1);
            } else {
                throw member.invalid("goes up past the root element. Write .. less often, or mend xml.records.");
            }
        }
        int depth = 0;
        while (depth < Math.min(steps.size(), records.size()) && matches(records.get(depth), steps.get(depth))) {
            depth++;
        }
        if (depth == records.size()) {
            throw member.invalid("is within the row, whose attributes and children are columns already."
                    + " Start it with ../, or state the rows' path as xml.records.");
        }
        if (depth == 0) {
            throw member.invalid("starts at another root element than xml.records does. Mend one of them.");
        }
        if (depth == steps.size()) {
            throw member.invalid(
                    "is an element that holds the rows. Name an attribute or another child of it, as in ../@id.");
        }
        return new Carried(column, path, depth, List.copyOf(steps.subList(depth, steps.size())));
    }

    private static boolean matches(String step, String name) {
        return step.equals(name) || (step.equals(ANY) && !name.startsWith("@"));
    }

    private static String localName(String step, Member member) {
        Matcher parts = STEP.matcher(step);
        if (!parts.matches()) {
            throw member.invalid("has the step '" + step + "', which is not a name. Write every element by its name,"
                    + " as in /orders/order or ../buyer/@id, and choose among the rows in SQL.");
        }
        return parts.group(1) + parts.group(2);
    }
}
