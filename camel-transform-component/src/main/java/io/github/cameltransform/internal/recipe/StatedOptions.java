package io.github.cameltransform.internal.recipe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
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
import java.util.stream.Stream;

/** Reads what somebody states about a file outside any recipe, such as {@code csv.encoding}, as a recipe's source would be read. */
public final class StatedOptions {
    private static final List<String> KNOWN = Stream.concat(
                    Stream.of("format"), Formats.readers().flatMap(format -> format.draftOptions().stream()))
            .distinct()
            .toList();

    private StatedOptions() {}

    /** A source that the caller supplies. Its binding is typed, under which the spelling of numbers may be stated. */
    public static SourceDefinition sourceOf(String name, Map<String, String> stated) {
        ObjectNode source = Json.object().put("name", name).put("binding", "typed");
        stated.forEach((option, value) -> {
            if (!KNOWN.contains(option)) {
                throw invalid(option + " is no option of a file." + Names.suggestion(option, KNOWN) + " Known here: "
                        + Names.list(KNOWN) + ".");
            }
            int dot = option.indexOf('.');
            (dot < 0 ? source : source.withObjectProperty(option.substring(0, dot)))
                    .set(option.substring(dot + 1), valueOf(option, value));
        });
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
        if (option.endsWith(".nulls")) {
            ArrayNode markers = Json.MAPPER.createArrayNode();
            List.of(value.split(",", -1)).forEach(markers::add);
            return markers;
        }
        if (option.endsWith(".header") && value.matches("true|false")) {
            return BooleanNode.valueOf(Boolean.parseBoolean(value));
        }
        return TextNode.valueOf(value.equals("\\t") ? "\t" : value);
    }

    private static TransformException invalid(String detail) {
        return ErrorCode.RUN_RECIPE_INVALID.error(detail).exception();
    }
}
