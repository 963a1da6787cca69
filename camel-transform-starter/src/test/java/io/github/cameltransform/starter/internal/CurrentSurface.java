package io.github.cameltransform.starter.internal;

import static java.io.OutputStream.nullOutputStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.impl.DefaultCamelContext;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Finds this build's surface in what it ships, and by trying what no file describes. */
final class CurrentSurface {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Surface surface = new Surface();

    private CurrentSurface() {}

    static Surface find(Path scratch) throws IOException {
        CurrentSurface current = new CurrentSurface();
        try (DefaultCamelContext camel = new DefaultCamelContext(false)) {
            camel.disableJMX();
            camel.start();
            current.addCatalog(JSON.readTree(camel.getComponentParameterJsonSchema("transform")));
            current.addVariables(camel);
        }
        try (InputStream schema = TransformEngine.class.getResourceAsStream("recipe.schema.json");
                InputStream kamelet =
                        TransformEngine.class.getResourceAsStream("/kamelets/transform-run-action.kamelet.yaml")) {
            JsonNode recipe = JSON.readTree(schema);
            current.addSchema("recipe $", recipe, recipe, List.of(), true);
            JsonNode yaml = JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(kamelet));
            current.addSchema(
                    "kamelet " + yaml.at("/metadata/name").asText(),
                    yaml.at("/spec/definition"),
                    yaml,
                    List.of(),
                    true);
        }
        current.addErrors();
        current.addReasons();
        new Main(nullOutputStream(), nullOutputStream(), Terminals.NONE)
                .commandLine()
                .getSubcommands()
                .forEach((name, command) -> current.addCommand("command " + name, command.getCommandSpec()));
        current.addExitStatuses(scratch);
        return current.surface;
    }

    private void addCatalog(JsonNode catalog) {
        addOptions("endpoint", catalog.get("properties"));
        addOptions("component", catalog.get("componentProperties"));
        catalog.get("headers")
                .forEachEntry((name, header) -> surface.add(
                        "header " + name, "type", header.get("javaType").asText()));
    }

    private void addOptions(String owner, JsonNode options) {
        surface.add(owner);
        options.forEachEntry((name, option) -> {
            String entry = owner + " " + name;
            surface.add(entry, "type", option.get("type").asText());
            option.path("enum").forEach(value -> surface.add(entry, "value", value.asText()));
            if (option.has("defaultValue")) {
                surface.add(entry, "default", option.get("defaultValue").asText());
            }
            if (option.path("required").asBoolean()) {
                surface.add(owner, "requires", name);
            }
        });
    }

    private void addVariables(DefaultCamelContext camel) {
        Exchange reply = camel.createProducerTemplate().send("transform:run", exchange -> {
            exchange.setVariable("source_given", "a\nx\n");
            exchange.setVariable("parameter_suffix", "y");
            exchange.getMessage().setBody("""
                    sources: [{name: given}]
                    parameters: [{name: suffix, type: string, default: z}]
                    transformation: [{name: joined, sql: "select a || $suffix as a from given"}]
                    table: {columns: [{name: a, type: string}]}
                    """);
        });
        String table = reply.getMessage().getBody(String.class);
        if (table.startsWith("a\nx")) {
            surface.add("variable source_NAME");
        }
        if (table.endsWith("y\n")) {
            surface.add("variable parameter_NAME");
        }
        for (String name : List.of("transform_batch_id", "transform_version", "transform_full_refresh")) {
            Exchange refused = camel.createProducerTemplate().send("transform:run?publishTo=target", exchange -> {
                exchange.setVariable(name, "");
                exchange.getMessage().setBody("{}");
            });
            if (String.valueOf(refused.getException()).contains(name)) {
                surface.add("variable " + name);
            }
        }
    }

    /** Members are named by their path in a document, so that the schema may be laid out in any way. */
    private void addSchema(String entry, JsonNode schema, JsonNode root, List<String> references, boolean always) {
        surface.add(entry);
        String reference = schema.path("$ref").asText();
        if (!reference.isEmpty() && !references.contains(reference)) {
            List<String> followed =
                    Stream.concat(references.stream(), Stream.of(reference)).toList();
            addSchema(entry, root.requiredAt(reference.substring(1)), root, followed, always);
        }
        schema.path("allOf").forEach(part -> addSchema(entry, part, root, references, always));
        schema.path("anyOf").forEach(choice -> addSchema(entry, choice, root, references, false));
        schema.path("oneOf").forEach(choice -> addSchema(entry, choice, root, references, false));
        schema.path("properties")
                .forEachEntry((name, member) -> addSchema(entry + "." + name, member, root, references, always));
        if (schema.has("items")) {
            addSchema(entry + "[]", schema.get("items"), root, references, always);
        }
        if (schema.path("additionalProperties").isObject()) {
            addSchema(entry + ".*", schema.get("additionalProperties"), root, references, always);
        }
        oneOrMany(schema.path("type")).forEach(type -> surface.add(entry, "type", type.asText()));
        Stream.concat(oneOrMany(schema.path("enum")), oneOrMany(schema.path("const")))
                .forEach(value -> surface.add(entry, "value", value.asText()));
        if (schema.has("default")) {
            surface.add(entry, "default", schema.get("default"));
        }
        if (always) {
            schema.path("required").forEach(member -> surface.add(entry, "requires", member.asText()));
        }
    }

    private static Stream<JsonNode> oneOrMany(JsonNode node) {
        return node.isValueNode() ? Stream.of(node) : node.valueStream();
    }

    private void addErrors() {
        for (ErrorCode code : ErrorCode.values()) {
            TransformError error = code.error("");
            surface.add("error " + code, "stage", error.failedStage().id());
            surface.add("error " + code, "retryable", error.retryable());
        }
    }

    /** Those that a table of the manual lists and the code spells. DuckDB's own words are held by OutcomeTablesTest. */
    private void addReasons() throws IOException {
        String code = textOf(Path.of("../camel-transform-component/src/main/java"), ".java");
        matches("(?mi)^\\| [^|\\n]*reason \\|.*\\n(\\|.*\\n)+", textOf(Path.of("../docs"), ".md"))
                .flatMap(table -> matches("(?<=`)[A-Z][A-Z0-9_-]+(?=`)", table))
                .filter(reason -> code.contains('"' + reason + '"'))
                .forEach(reason -> surface.add("reason " + reason));
    }

    private void addCommand(String command, CommandSpec spec) {
        surface.add(command);
        for (OptionSpec flag : spec.options()) {
            Stream.of(flag.names()).forEach(name -> addArgument(command, name, flag));
        }
        for (PositionalParamSpec argument : spec.positionalParameters()) {
            addArgument(command, "argument " + argument.index().min(), argument);
        }
    }

    private void addArgument(String command, String name, ArgSpec argument) {
        String entry = command + " " + name;
        surface.add(entry).add(argument.arity().max() == 0 ? "switch" : "takes-value");
        if (argument.isMultiValue()) {
            surface.add(entry).add("repeatable");
        }
        if (argument.completionCandidates() != null) {
            argument.completionCandidates()
                    .forEach(value -> surface.add(entry, "value", value.toLowerCase(Locale.ROOT)));
        }
        if (argument.required()) {
            surface.add(command, "requires", name.replace(' ', '-'));
        }
    }

    private void addExitStatuses(Path scratch) throws IOException {
        Path recipe = Samples.recipe(scratch, "select missing from readings");
        surface.add("exit on success", "status", Outcome.of("completion").exit());
        surface.add("exit on a typed error", "status", Outcome.of("run", recipe).exit());
        surface.add("exit on a usage error", "status", Outcome.of("run").exit());
    }

    private static Stream<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(MatchResult::group);
    }

    private static String textOf(Path directory, String suffix) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(suffix)).toList()) {
                text.append(Files.readString(file)).append('\n');
            }
        }
        return text.toString();
    }
}
