package io.github.cameltransform.starter.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.camel.TransformComponent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.camel.util.StringHelper;

/** The build runs this to turn the component's catalog entry into the metadata that IDEs complete properties from. */
public final class SpringMetadata {
    private static final String CATALOG_ENTRY = "/META-INF/io/github/cameltransform/camel/transform.json";
    private static final String PREFIX = "camel.component.transform";

    private SpringMetadata() {}

    public static void main(String[] arguments) throws IOException {
        ObjectMapper json = new ObjectMapper();
        ObjectNode metadata = json.createObjectNode();
        metadata.putArray("groups").addObject().put("name", PREFIX).put("type", TransformComponent.class.getName());
        ArrayNode properties = metadata.putArray("properties");
        properties
                .addObject()
                .put("name", PREFIX + ".enabled")
                .put("type", Boolean.class.getName())
                .put("description", "Whether these properties are set on the component.")
                .put("defaultValue", true);
        try (InputStream catalog = TransformComponent.class.getResourceAsStream(CATALOG_ENTRY)) {
            ObjectNode options = json.readTree(catalog).withObjectProperty("componentProperties");
            // An object, whose own options are each listed.
            options.remove("configuration");
            options.forEachEntry((name, option) -> describe(name, option, properties.addObject()));
        }
        Path file = Path.of(arguments[0]);
        Files.createDirectories(file.toAbsolutePath().getParent());
        json.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), metadata);
    }

    private static void describe(String name, JsonNode option, ObjectNode property) {
        property.put("name", PREFIX + "." + StringHelper.camelCaseToDash(name))
                .put("type", typeOf(option))
                .put("description", option.required("description").asText());
        if (option.has("defaultValue")) {
            property.set("defaultValue", option.get("defaultValue"));
        }
    }

    private static String typeOf(JsonNode option) {
        if (option.required("type").asText().equals("duration")) {
            return Duration.class.getName();
        }
        String javaType = option.required("javaType").asText();
        return switch (javaType) {
            case "boolean" -> Boolean.class.getName();
            case "int" -> Integer.class.getName();
            case "long" -> Long.class.getName();
            default -> javaType;
        };
    }
}
