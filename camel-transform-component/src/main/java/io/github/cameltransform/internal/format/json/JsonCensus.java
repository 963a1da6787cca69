package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.tree.PathCensus;
import io.github.cameltransform.internal.format.tree.PathCensus.Node;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The paths of a JSON or NDJSON file, and which of them could be a table. */
final class JsonCensus {
    private static final String ITEMS = JsonPath.Wildcard.ITEMS.toString();
    private static final int MOST_CHARACTERS_SAMPLED = 1 << 20;
    private static final int CHARACTERS_PER_NAME = 32;
    private static final Set<String> KEYS_OF_NAMES =
            Set.of(".columns", ".column_names", ".columnnames", ".fields", ".header", ".headers");

    private final InputFormat format;
    private final PathCensus paths = new PathCensus("$");
    private final Map<Node, Shape> shapes = new HashMap<>();
    private long documents;
    private long sampled;

    /** What has been seen at one path. */
    private static final class Shape {
        boolean objects;
        boolean arrays;
        boolean scalars;
        long widest;
        /** The items of the first array, if all are strings. */
        List<String> firstStrings = List.of();
    }

    private JsonCensus(InputFormat format) {
        this.format = format;
    }

    static JsonCensus of(SourceFile file, InputFormat format) throws IOException {
        JsonCensus census = new JsonCensus(format);
        JsonInput.read(file.text(), format, input -> {
            census.documents++;
            census.count(input, format == InputFormat.NDJSON);
        });
        return census;
    }

    long documents() {
        return documents;
    }

    boolean isComplete() {
        return paths.isComplete();
    }

    Node root() {
        return paths.root();
    }

    /** The paths that {@code records} can take: the one with the most records first, and the shortest in a tie. */
    List<Node> tables() {
        return paths.recordPaths().stream().filter(this::isTable).toList();
    }

    /** Whether these are the rows where no path is stated. */
    boolean isDefault(Node node) {
        return node.depth() == 0 || (format == InputFormat.JSON && node.path().equals("$" + ITEMS));
    }

    /** An index counts as any item. */
    Optional<Node> find(JsonPath path) {
        Optional<Node> node = Optional.of(root());
        for (JsonPath.Step step : path.steps()) {
            String spelled = step instanceof JsonPath.Index ? ITEMS : step.toString();
            node = node.flatMap(parent -> parent.children().stream()
                    .filter(child -> child.step().equals(spelled))
                    .findFirst());
        }
        return node;
    }

    /** For rows that are arrays, unless the first of them holds the names. */
    Optional<List<String>> names(Node rows) {
        Shape shape = shape(rows);
        if (!shape.arrays || shape.objects || shape.widest == 0 || shape.widest > Line.MAX_CELLS) {
            return Optional.empty();
        }
        if (areNames(shape.firstStrings, shape.widest)) {
            return namesBeside(rows).filter(names -> !names.equals(shape.firstStrings));
        }
        return namesBeside(rows).or(() -> Optional.of(JsonRows.numbered((int) shape.widest)));
    }

    /** The keys of rows that are objects, or what the first row holds. */
    List<String> ownNames(Node rows) {
        return Stream.concat(
                        shape(rows).firstStrings.stream(),
                        rows.children().stream()
                                .flatMap(child -> stepOf(child) instanceof JsonPath.Key key
                                        ? Stream.of(key.name())
                                        : Stream.empty()))
                .toList();
    }

    static JsonPath.Step stepOf(Node node) {
        return JsonPath.parse("$" + node.step()).orElseThrow().step(0);
    }

    static JsonPath pathOf(Node node) {
        return JsonPath.parse(node.path()).orElseThrow();
    }

    private boolean isTable(Node node) {
        Shape shape = shape(node);
        if (shape.scalars || (shape.objects && shape.arrays) || !Texts.isStorable(node.path())) {
            return false;
        }
        boolean isInsideRecord = false;
        boolean isGeometry = false;
        for (Node inner = node; inner.depth() > 0; inner = inner.parent().orElseThrow()) {
            Node outer = inner.parent().orElseThrow();
            if (inner.step().equals(ITEMS) && !outer.step().equals(ITEMS) && shape(outer).objects) {
                return false;
            }
            isInsideRecord |= !inner.step().equals(ITEMS) && outer.step().equals(ITEMS);
            isGeometry |= inner.step().equals(".coordinates");
        }
        // Unnamed lists of lists inside records, such as the points of a shape, are one value of their record.
        return shape.objects || namesBeside(node).isPresent() || !(isInsideRecord || isGeometry);
    }

    /** As in {@code {"columns": ["a", "b"], "data": [[1, 2]]}}. */
    private Optional<List<String>> namesBeside(Node rows) {
        return rows.parent().flatMap(Node::parent).stream()
                .flatMap(object -> object.children().stream())
                .filter(list -> KEYS_OF_NAMES.contains(Names.key(list.step())))
                .map(list -> shape(list).firstStrings)
                .filter(names -> areNames(names, shape(rows).widest))
                .findFirst();
    }

    private static boolean areNames(List<String> strings, long width) {
        return strings.size() == width
                && Names.repeated(strings).isEmpty()
                && strings.stream().allMatch(name -> !name.isEmpty() && Texts.isStorable(name));
    }

    private Shape shape(Node node) {
        return shapes.computeIfAbsent(node, absent -> new Shape());
    }

    private void count(JsonInput input, boolean isItem) throws IOException {
        Optional<Node> node = paths.current();
        if (node.isEmpty()) {
            input.skip();
            return;
        }
        Shape shape = shape(node.get());
        if (input.token() == JsonToken.START_OBJECT) {
            shape.objects = true;
            paths.countRecord();
            for (String key = input.nextKey(); key != null; key = input.nextKey()) {
                input.next();
                member(new JsonPath.Key(key).toString(), input, false);
            }
        } else if (input.token() == JsonToken.START_ARRAY) {
            array(input, shape, isItem);
        } else {
            shape.scalars |= input.token() != JsonToken.VALUE_NULL;
            paths.countValue();
        }
    }

    private void array(JsonInput input, Shape shape, boolean isItem) throws IOException {
        List<String> strings = new ArrayList<>();
        boolean isSampled = !shape.arrays;
        shape.arrays = true;
        boolean hasPlainValue = false;
        long items = 0;
        for (; input.next() != JsonToken.END_ARRAY; items++) {
            hasPlainValue |= input.token().isScalarValue();
            isSampled &= input.token() == JsonToken.VALUE_STRING
                    && items < Line.MAX_CELLS
                    && sampled < MOST_CHARACTERS_SAMPLED;
            if (isSampled) {
                strings.add(input.text());
                sampled += CHARACTERS_PER_NAME + input.text().length();
            }
            member(ITEMS, input, true);
        }
        if (isSampled) {
            shape.firstStrings = strings;
        } else {
            sampled -= strings.stream()
                    .mapToLong(text -> CHARACTERS_PER_NAME + text.length())
                    .sum();
        }
        shape.widest = Math.max(shape.widest, items);
        if (isItem && hasPlainValue) {
            paths.countRecord();
        }
    }

    private void member(String step, JsonInput input, boolean isItem) throws IOException {
        paths.enter(step);
        count(input, isItem);
        paths.leave();
    }
}
