package io.github.cameltransform.internal.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.document.Document;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what somebody states about a file outside any recipe, such as {@code csv.encoding}, as a recipe's source would be read. */
public final class StatedOptions {
    private static final List<String> KNOWN = Stream.concat(
                    Stream.of("format", "entry"), Formats.readers().flatMap(format -> format.draftOptions().stream()))
            .distinct()
            .toList();

    private static final Set<String> MAPPINGS = Set.of("carry", "columns");
    private static final Set<String> LISTS = Set.of("nulls", "names");
    private static final Set<String> FLAGS = Set.of("header", "trim", "unwrap_formulas", "fill_merged", "allow_empty");
    private static final Set<String> COUNTS = Set.of("skip", "footer", "header_rows");

    private StatedOptions() {}

    /** As the members of a source. One key of a mapping is stated as in {@code json.carry.id}. */
    public static ObjectNode membersOf(Map<String, String> stated) {
        ObjectNode members = Json.object();
        if (stated.keySet().stream().anyMatch(path -> path.startsWith("fixed."))) {
            members.put("format", "fixed");
        }
        stated.forEach((path, value) -> {
            String[] steps = path.split("\\.", 3);
            String option = steps.length == 3 && MAPPINGS.contains(steps[1]) ? steps[0] + "." + steps[1] : path;
            if (!KNOWN.contains(option)) {
                throw invalid(option + " is no option of a file." + Names.suggestion(option, KNOWN) + " Known here: "
                        + Names.list(KNOWN) + ".");
            }
            if (steps.length == 1) {
                members.put(path, value);
            } else if (steps.length == 2) {
                members.withObjectProperty(steps[0]).set(steps[1], valueOf(steps[1], value));
            } else if (members.path(steps[0]).get(steps[1]) instanceof ValueNode) {
                throw invalid(option + " is stated twice. Keep " + path + ".");
            } else {
                members.withObjectProperty(steps[0])
                        .withObjectProperty(steps[1])
                        .put(steps[2], value);
            }
        });
        return members;
    }

    /** A source that the caller supplies. Its binding is typed, under which the spelling of numbers may be stated. */
    public static SourceDefinition sourceOf(String name, ObjectNode members) {
        ObjectNode source =
                Json.object().put("name", name).put("binding", "typed").setAll(members.deepCopy());
        if (source.path("format").asText().equals("fixed")
                && (!source.has("fixed") || source.get("fixed").isObject())) {
            // Until they are found, one column stands in for those that a recipe must state.
            source.withObjectProperty("fixed")
                    .putIfAbsent("columns", Json.object().put("line", "1"));
        }
        Document document = new Document(source.toString(), "the source");
        try {
            return Problems.strictly(
                    problems -> SourceReader.read(new Member(document, problems, "", document.parse())));
        } catch (TransformException e) {
            // Nobody has seen that document, so a place in it would mean nothing.
            throw invalid(e.error().detail().replace(" (line 1)", ""));
        }
    }

    private static JsonNode valueOf(String option, String value) {
        if ((MAPPINGS.contains(option) && value.startsWith("{")) || (option.equals("names") && value.startsWith("["))) {
            Document yaml = new Document(value, option);
            return Json.parse(Problems.strictly(problems -> new Member(yaml, problems, "", yaml.parse()).json()));
        }
        if (LISTS.contains(option)) {
            ArrayNode items = Json.MAPPER.createArrayNode();
            List.of(value.split(",", -1)).forEach(items::add);
            return items;
        }
        if (FLAGS.contains(option) && value.matches("true|false")) {
            return BooleanNode.valueOf(Boolean.parseBoolean(value));
        }
        if (COUNTS.contains(option) && value.matches("0|[1-9]\\d{0,8}")) {
            return IntNode.valueOf(Integer.parseInt(value));
        }
        return TextNode.valueOf(value.equals("\\t") ? "\t" : value);
    }

    private static TransformException invalid(String detail) {
        return ErrorCode.RUN_RECIPE_INVALID.error(detail).exception();
    }
}
