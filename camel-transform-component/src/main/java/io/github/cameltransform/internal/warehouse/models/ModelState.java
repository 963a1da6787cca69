package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A row of {@code _transform.model_state}: how a model was last built. It commits with the table.
 *
 * @param fingerprint of the model and of the versions of all that it reads
 * @param version new whenever the table may have changed
 * @param inputs for a model that appends all of its rows, the digest of each table that they last came from
 */
record ModelState(
        String name, String kind, String fingerprint, String version, OptionalLong rows, Map<String, String> inputs) {

    /** By the keys of the models. */
    static Map<String, ModelState> readAll(Sandbox session) {
        Map<String, ModelState> states = new HashMap<>();
        if (!StoreFormat.isPresent(session)) {
            return states;
        }
        for (List<String> row : session.query(
                "select name, kind, fingerprint, version, row_count, inputs from _transform.model_state")) {
            Map<String, String> inputs = new HashMap<>();
            Json.parse(row.get(5)).forEachEntry((table, digest) -> inputs.put(table, digest.asText()));
            OptionalLong rows =
                    row.get(4).isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(row.get(4)));
            states.put(row.get(0), new ModelState(row.get(0), row.get(1), row.get(2), row.get(3), rows, inputs));
        }
        return states;
    }

    /** One that no fingerprint matches. */
    ModelState stale() {
        return new ModelState(name, kind, "", version, rows, inputs);
    }

    void insert(Sandbox session) {
        session.update("insert into _transform.model_state values (%s, %s, %s, %s, %s, %s, now())"
                .formatted(
                        literal(name),
                        literal(kind),
                        literal(fingerprint),
                        literal(version),
                        rows.isPresent() ? Long.toString(rows.getAsLong()) : "null",
                        literal(Json.MAPPER.valueToTree(inputs).toString())));
    }

    void delete(Sandbox session) {
        session.update("delete from _transform.model_state where name = " + literal(name));
    }
}
