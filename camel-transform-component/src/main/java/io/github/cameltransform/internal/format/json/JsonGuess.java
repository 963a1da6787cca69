package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.tree.PathCensus;
import io.github.cameltransform.internal.format.tree.PathCensus.Node;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The options that {@code init} writes for a JSON or NDJSON file, and what it says of the rest of the file. */
final class JsonGuess {
    private static final int MOST_CARRIED = 100;

    private final JsonCensus census;
    private final ObjectNode options = Json.object();
    private final List<String> notes = new ArrayList<>();

    private JsonGuess(JsonCensus census) {
        this.census = census;
    }

    static Guess of(SourceFile file, InputFormat format, boolean isCarryStated) throws IOException {
        JsonOptions stated = JsonOptions.in(file.options());
        JsonGuess guess = new JsonGuess(JsonCensus.of(file, format));
        List<Node> tables = guess.census.tables();
        // Whoever writes NDJSON has said what a record is.
        Optional<Node> rows = stated.records().isPresent()
                ? guess.census.find(stated.records().get())
                : tables.stream().min(Comparator.comparing(table -> format == InputFormat.NDJSON && table.depth() > 0));
        rows.ifPresent(node -> {
            List<String> names = stated.names();
            JsonPath records = stated.records().orElseGet(() -> JsonCensus.pathOf(node));
            if (!guess.census.isDefault(node)) {
                guess.options.put("records", records.toString());
            }
            if (names.isEmpty()) {
                names = guess.census.names(node).orElse(List.of());
                names.forEach(name -> guess.options.withArrayProperty("names").add(name));
            }
            if (!isCarryStated) {
                guess.carry(
                        records,
                        Stream.concat(names.stream(), guess.census.ownNames(node).stream())
                                .toList());
            }
            guess.listOthers(
                    tables.stream().filter(table -> !table.equals(node)).toList(), records);
        });
        return Guess.of("json", guess.options, guess.notes);
    }

    private void carry(JsonPath records, List<String> ownNames) {
        EnclosingValues around = new EnclosingValues(census, records);
        List<String> taken = new ArrayList<>(ownNames);
        for (JsonPath path : around.carried().stream().limit(MOST_CARRIED).toList()) {
            String name = nameOf(path, taken);
            taken.add(name);
            options.withObjectProperty("carry").put(name, path.toString());
        }
        List<String> leftOut = Stream.concat(
                        around.others().stream(), around.carried().stream().skip(MOST_CARRIED))
                .map(JsonPath::toString)
                .toList();
        if (!leftOut.isEmpty()) {
            notes.add("Left out: " + Names.list(leftOut) + ".");
        }
    }

    /** The value's key, after that of its object if it is taken. */
    private static String nameOf(JsonPath path, List<String> taken) {
        List<String> keys = path.steps().stream()
                .flatMap(step -> step instanceof JsonPath.Key key ? Stream.of(key.name()) : Stream.empty())
                .toList();
        String key = keys.get(keys.size() - 1);
        if (!Names.keys(taken).contains(Names.key(key))) {
            return key;
        }
        return Names.unused((keys.size() > 1 ? keys.get(keys.size() - 2) : "document") + "_" + key, taken);
    }

    private void listOthers(List<Node> others, JsonPath records) {
        if (records.steps().stream().filter(JsonPath.Wildcard.class::isInstance).count() > 1) {
            notes.add("The rows are those at " + records + ", so an enclosing record that holds none gives no row.");
        }
        if (!others.isEmpty()) {
            notes.add("Other paths with records: " + PathCensus.describe(others) + ".");
            notes.add("For one of them, run init with --set 'json.records=PATH'.");
        }
        if (!census.isComplete()) {
            notes.add("The file has more paths than could be counted, so some are not listed.");
        }
    }
}
