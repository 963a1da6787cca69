package io.github.cameltransform.internal.format.xml;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.tree.PathCensus;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamReader;

/** The paths that a document has, for {@code init} and for the refusal of a path that it lacks. */
final class XmlCensus {
    private static final int MOST_CARRIED = 100;
    private static final int MOST_LISTED = 12;
    private static final Set<String> SCHEMA_HINTS = Set.of("schemaLocation", "noNamespaceSchemaLocation");

    private final PathCensus census;

    private XmlCensus(PathCensus census) {
        this.census = census;
    }

    /** An element with attributes or children is a record. An attribute, and an element's own text, is a plain value. */
    static XmlCensus of(SourceFile file) throws IOException {
        return XmlCursor.walk(file, cursor -> {
            PathCensus census = new PathCensus("");
            BitSet isRecord = new BitSet();
            BitSet hasText = new BitSet();
            for (XmlCursor.Event event = cursor.next();
                    event != XmlCursor.Event.END_OF_DOCUMENT;
                    event = cursor.next()) {
                if (event == XmlCursor.Event.START) {
                    if (cursor.depth() == 1 && !XmlOptions.in(file.options()).statesRecords()) {
                        XmlScan.refuseHtml(cursor);
                    }
                    census.enter("/" + cursor.event().getLocalName());
                    isRecord.set(cursor.depth() - 1);
                    isRecord.set(cursor.depth(), countAttributes(cursor, census));
                    hasText.clear(cursor.depth());
                } else if (event == XmlCursor.Event.TEXT) {
                    hasText.set(
                            cursor.depth(),
                            hasText.get(cursor.depth()) || !cursor.event().isWhiteSpace());
                } else {
                    if (isRecord.get(cursor.depth() + 1)) {
                        census.countRecord();
                    }
                    if (hasText.get(cursor.depth() + 1)) {
                        census.countValue();
                    }
                    census.leave();
                }
            }
            return new XmlCensus(census);
        });
    }

    private static boolean countAttributes(XmlCursor cursor, PathCensus census) {
        XMLStreamReader tag = cursor.event();
        boolean any = false;
        for (int i = 0; i < tag.getAttributeCount(); i++) {
            if (!cursor.isNilMarker(i) && !SCHEMA_HINTS.contains(tag.getAttributeLocalName(i))) {
                census.enter("/@" + tag.getAttributeLocalName(i));
                census.countValue();
                census.leave();
                any = true;
            }
        }
        return any;
    }

    /** The options that are not stated, and what they leave out. */
    Guess guess(XmlOptions stated, boolean statesCarry) {
        Optional<PathCensus.Node> found = stated.statesRecords() ? at(stated.recordsPath()) : likeliestRows();
        if (found.isEmpty() || (statesCarry && !stated.statesRecords())) {
            return Guess.nothing();
        }
        PathCensus.Node rows = found.get();
        ObjectNode options = Json.object().put("records", rows.path());
        List<PathCensus.Node> around = valuesAround(rows);
        Map<String, PathCensus.Node> carried = statesCarry
                ? Map.of()
                : named(around.stream().limit(MOST_CARRIED).toList(), rows);
        carried.forEach((column, value) -> options.withObjectProperty("carry").put(column, relative(value, rows)));
        Set<String> taken = statesCarry
                ? stated.carry().stream()
                        .map(column -> column.absolutePath(stated))
                        .collect(toSet())
                : carried.values().stream().map(PathCensus.Node::path).collect(toSet());
        return Guess.of("xml", options, notes(rows, taken));
    }

    private List<String> notes(PathCensus.Node rows, Set<String> carried) {
        List<String> notes = new ArrayList<>();
        List<PathCensus.Node> others =
                census.recordPaths().stream().filter(path -> path != rows).toList();
        if (!others.isEmpty()) {
            notes.add("Other paths with records: " + PathCensus.describe(others) + ".");
            notes.add("For one of those, run init with --set xml.records=PATH.");
        }
        List<PathCensus.Node> leftOut = census.paths()
                .filter(path -> path.values() > 0 && !isWithin(path, rows))
                .filter(path -> ancestry(path).noneMatch(step -> carried.contains(step.path())))
                .toList();
        if (!leftOut.isEmpty()) {
            notes.add("Left out: " + PathCensus.describe(leftOut) + ". xml.carry adds a column for one.");
        }
        if (!census.isComplete()) {
            notes.add("The file has more paths than were counted.");
        }
        return notes;
    }

    TransformException lacksRecords(XmlOptions options, boolean mayBeEmpty, SourceErrors errors) {
        List<PathCensus.Node> paths = Stream.concat(
                        census.recordPaths().stream(),
                        census.paths().filter(path -> path.records() == 0 && path.depth() > 0 && !isAttribute(path)))
                .toList();
        return errors.invalid(
                (options.statesRecords() ? "has no element at " + options.recordsPath() : "has no element in its root")
                        + ". Its paths are " + PathCensus.describe(paths) + ". State one, as in xml.records: "
                        + likeliestRows().orElse(paths.get(0)).path() + "."
                        + (mayBeEmpty
                                ? " If the path is right and the document has no rows today, state xml.allow_empty: true."
                                : ""));
    }

    TransformException lacksCarried(XmlOptions options, XmlOptions.Carried column, SourceErrors errors) {
        List<String> paths = at(options.recordsPath())
                .or(() -> census.paths()
                        .filter(path -> path.depth() == 2 && !isAttribute(path))
                        .findFirst())
                .stream()
                .flatMap(rows -> valuesAround(rows).stream().map(value -> relative(value, rows)))
                .filter(path -> options.statesRecords() || path.startsWith("../@"))
                .limit(MOST_LISTED)
                .toList();
        return errors.invalid(
                "has nothing at " + column.path() + ", which xml.carry names for " + column.column() + ". "
                        + (paths.isEmpty()
                                ? "It has no single value around its rows, so leave that out."
                                : "Around its rows it has " + String.join(", ", paths)
                                        + ". State one of those, or leave it out."));
    }

    private Optional<PathCensus.Node> at(String path) {
        return census.paths().filter(node -> node.path().equals(path)).findFirst();
    }

    // A root that holds only a list of plain values would be one row with one array.
    private Optional<PathCensus.Node> likeliestRows() {
        return census.recordPaths().stream()
                .findFirst()
                .map(best -> best.children().stream()
                        .filter(child -> best.records() == 1 && best.children().size() == 1 && child.repeats())
                        .findFirst()
                        .orElse(best));
    }

    /** The plain values that the enclosing elements have once each, from the innermost element outwards. */
    private static List<PathCensus.Node> valuesAround(PathCensus.Node rows) {
        List<PathCensus.Node> values = new ArrayList<>();
        ancestry(rows)
                .filter(inner -> inner.depth() > 1)
                .forEach(inner -> inner.parent().orElseThrow().children().stream()
                        .filter(sibling -> sibling != inner)
                        .forEach(sibling -> addValues(sibling, values)));
        return values;
    }

    private static void addValues(PathCensus.Node node, List<PathCensus.Node> values) {
        if (node.repeats()) {
            return;
        }
        // One without children is taken whole, as its text would otherwise be lost beside its attributes.
        if (node.children().isEmpty()
                || (node.values() > 0 && node.children().stream().allMatch(XmlCensus::isAttribute))) {
            values.add(node);
        } else {
            node.children().forEach(child -> addValues(child, values));
        }
    }

    /** A value keeps its name if that is free, and otherwise takes those of the elements above it. */
    private static Map<String, PathCensus.Node> named(List<PathCensus.Node> values, PathCensus.Node rows) {
        Set<String> taken = new HashSet<>(Set.of("text"));
        rows.children().forEach(column -> taken.add(Names.key(nameOf(column))));
        Map<String, PathCensus.Node> named = new LinkedHashMap<>();
        for (PathCensus.Node value : values) {
            PathCensus.Node parent = value.parent().orElseThrow();
            boolean isPlain = isWithin(rows, parent) && !taken.contains(Names.key(nameOf(value)));
            String name = Names.unused(isPlain ? nameOf(value) : nameOf(parent) + "_" + nameOf(value), taken);
            taken.add(Names.key(name));
            named.put(name, value);
        }
        return named;
    }

    private static String relative(PathCensus.Node value, PathCensus.Node rows) {
        PathCensus.Node shared =
                ancestry(value).filter(step -> isWithin(rows, step)).findFirst().orElseThrow();
        return "../".repeat(rows.depth() - shared.depth())
                + value.path().substring(shared.path().length() + 1);
    }

    /** The node, and then those above it. */
    private static Stream<PathCensus.Node> ancestry(PathCensus.Node node) {
        return Stream.iterate(Optional.of(node), Optional::isPresent, step -> step.flatMap(PathCensus.Node::parent))
                .flatMap(Optional::stream);
    }

    private static boolean isWithin(PathCensus.Node node, PathCensus.Node outer) {
        return ancestry(node).anyMatch(outer::equals);
    }

    private static boolean isAttribute(PathCensus.Node node) {
        return node.step().startsWith("/@");
    }

    private static String nameOf(PathCensus.Node node) {
        return node.step().substring(isAttribute(node) ? 2 : 1);
    }
}
