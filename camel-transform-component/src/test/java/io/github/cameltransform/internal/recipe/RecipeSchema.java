package io.github.cameltransform.internal.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.github.cameltransform.Recipes;
import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The shipped JSON Schema in a real validator, beside the engine's own verdict. */
public final class RecipeSchema {
    static final JsonNode DOCUMENT = shipped();
    static final SchemaRegistry VALIDATORS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
    private static final Schema VALIDATOR = VALIDATORS.getSchema(DOCUMENT);

    /** The reader's refusals that compare two values, or need a calendar, a list of charsets or the document's text. */
    private static final Pattern BEYOND_A_SCHEMA = Pattern.compile(String.join(
            "|",
            "repeats the name",
            "is repeated",
            "has the ids",
            "could be the delimiter",
            "as both thousands_separator",
            "is as_of",
            "which is no source",
            "\\.default \\(line",
            "not a real date",
            "which Java does not know",
            "which Java cannot write",
            "has no byte-order mark",
            "holds a NUL",
            "xml\\.carry\\..* (root element|within the row|holds the rows)",
            "json\\.carry\\..* (needs json\\.records|several values|holds the rows)",
            "is not valid (JSON|YAML)",
            "ceiling"));

    /** The reader takes this as the name "null", where a YAML tool has already lost the spelling. */
    private static final String NULL_AS_A_NAME = "{name: null,";

    private RecipeSchema() {}

    /** The schema refuses nothing that the engine takes, and misses nothing that the reader refuses and it can say. */
    public static void assertAgreesOn(Recipe recipe) {
        Optional<JsonNode> document = asAnEditorReads(recipe.text().replace(NULL_AS_A_NAME, "{name: 'null',"));
        if (document.isEmpty()) {
            assertThat(readerProblems(recipe))
                    .as("the problems of what is not YAML")
                    .isNotEmpty();
        } else {
            assertAgreesOn(recipe, document.get());
        }
    }

    static void assertAgreesOn(Recipe recipe, JsonNode document) {
        List<String> complaints = complaints(document);
        List<String> problems = readerProblems(recipe);
        if (complaints.isEmpty()) {
            assertThat(problems)
                    .as("what the reader refuses and the schema takes")
                    .allMatch(problem -> BEYOND_A_SCHEMA.matcher(problem).find());
        } else if (problems.isEmpty()) {
            assertThat(engineProblems(recipe))
                    .as("the engine's problems, where the schema says %s", complaints)
                    .isNotEmpty();
        }
    }

    static List<String> complaints(JsonNode document) {
        return VALIDATOR.validate(document).stream().map(Object::toString).toList();
    }

    static List<String> readerProblems(Recipe recipe) {
        Problems problems = new Problems();
        RecipeReader.read(recipe, problems);
        return problems.all().stream().map(TransformError::detail).toList();
    }

    /** The reader's problems, or else the first that planning finds. */
    static List<String> engineProblems(Recipe recipe) {
        try {
            Recipes.ENGINE.vet(recipe);
            return List.of();
        } catch (TransformException e) {
            return List.of(e.error().detail());
        }
    }

    /** By YAML 1.2 or JSON, and not by our reader. */
    static Optional<JsonNode> asAnEditorReads(String text) {
        try {
            return Optional.of(Json.MAPPER.readTree(text));
        } catch (IOException notJson) {
            try {
                Load yaml = new Load(
                        LoadSettings.builder().setSchema(new CoreSchema()).build());
                Object first = StreamSupport.stream(yaml.loadAllFromString(text).spliterator(), false)
                        .filter(Objects::nonNull)
                        .reduce((one, another) -> List.of(one, another))
                        .orElse("");
                return Optional.of(Json.MAPPER.valueToTree(first));
            } catch (YamlEngineException notYaml) {
                return Optional.empty();
            }
        }
    }

    /** The part of the schema that describes a place in a recipe; a missing node inside free-form values. */
    static JsonNode describing(JsonPointer place) {
        JsonNode schema = DOCUMENT;
        for (JsonPointer rest = place; !rest.matches(); rest = rest.tail()) {
            JsonNode anyName = schema.path("additionalProperties");
            schema = anyName.has("$ref")
                    ? anyName
                    : rest.mayMatchElement()
                            ? schema.path("items")
                            : schema.path("properties").path(rest.getMatchingProperty());
            if (schema.has("$ref")) {
                schema = DOCUMENT.at(schema.get("$ref").asText().substring(1));
            }
        }
        return schema;
    }

    private static JsonNode shipped() {
        try (InputStream schema = TransformEngine.class.getResourceAsStream("recipe.schema.json")) {
            return Json.MAPPER.readTree(schema);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
