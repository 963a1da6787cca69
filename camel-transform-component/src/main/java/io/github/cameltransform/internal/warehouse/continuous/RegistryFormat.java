package io.github.cameltransform.internal.warehouse.continuous;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;

/** The JSON in {@code _transform.continuous}. It is a stored format, so every name is written out here, and none may change. */
final class RegistryFormat {
    static final String TABLE = "table";
    static final String TRANSFORM = "transform";
    static final String SUBSCRIBER = "subscriber";

    private RegistryFormat() {}

    static String write(Registry.Entry entry) {
        ObjectNode json = Json.object();
        if (entry instanceof LoggedTable table) {
            TableName name = table.name();
            json.putObject("name").put("schema", name.schema()).put("name", name.name());
            var columns = json.putArray("columns");
            table.columns()
                    .forEach(c -> columns.addObject().put("name", c.name()).put("engineType", c.engineType()));
            table.key().forEach(json.putArray("key")::add);
            json.put("position", table.position()).put("unmerged", table.unmerged());
            json.put("unmergedBytes", table.unmergedBytes());
        } else if (entry instanceof Transform transform) {
            Transform.Definition definition = transform.definition();
            ObjectNode inner = json.put("name", transform.name()).putObject("definition");
            inner.put("source", definition.source()).put("target", definition.target());
            definition.columns().forEach(inner.put("body", definition.body()).putArray("columns")::add);
            definition.keyOrigins().forEach(inner.putArray("keyOrigins")::add);
            // The states are public API, so their names are fixed already.
            json.put("state", transform.state().name()).put("position", transform.position());
            json.put("rowsEmitted", transform.rowsEmitted()).put("lastError", transform.lastError());
        } else if (entry instanceof Subscriber subscriber) {
            json.put("name", subscriber.name()).put("table", subscriber.table());
            json.put("registration", subscriber.registration()).put("position", subscriber.position());
            json.put("copiedLeft", subscriber.copiedLeft());
        }
        return Json.text(json);
    }

    static Registry.Entry read(String kind, String state) {
        JsonNode json = Json.parse(state);
        return switch (kind) {
            case TABLE ->
                new LoggedTable(
                        new TableName(text(json, "/name/schema"), text(json, "/name/name")),
                        json.required("columns")
                                .valueStream()
                                .map(RegistryFormat::column)
                                .toList(),
                        texts(json, "/key"),
                        number(json, "/position"),
                        // The oldest files lack these two.
                        json.path("unmerged").asLong(),
                        json.path("unmergedBytes").asLong());
            case TRANSFORM ->
                new Transform(
                        text(json, "/name"),
                        new Transform.Definition(
                                text(json, "/definition/source"),
                                text(json, "/definition/target"),
                                text(json, "/definition/body"),
                                texts(json, "/definition/columns"),
                                texts(json, "/definition/keyOrigins")),
                        TransformStatus.State.valueOf(text(json, "/state")),
                        number(json, "/position"),
                        number(json, "/rowsEmitted"),
                        text(json, "/lastError"));
            case SUBSCRIBER ->
                new Subscriber(
                        text(json, "/name"),
                        text(json, "/table"),
                        number(json, "/registration"),
                        number(json, "/position"),
                        number(json, "/copiedLeft"));
            default -> throw new IllegalArgumentException("the registry has an entry of the unknown kind " + kind);
        };
    }

    private static Contract.Returned column(JsonNode json) {
        return new Contract.Returned(text(json, "/name"), text(json, "/engineType"));
    }

    private static String text(JsonNode json, String pointer) {
        return json.requiredAt(pointer).asText();
    }

    private static List<String> texts(JsonNode json, String pointer) {
        return json.requiredAt(pointer).valueStream().map(JsonNode::asText).toList();
    }

    private static long number(JsonNode json, String pointer) {
        return json.requiredAt(pointer).asLong();
    }
}
