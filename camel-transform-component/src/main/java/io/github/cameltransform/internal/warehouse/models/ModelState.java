package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A row of {@code _transform.model_state}: how a model was last built. It commits with the table.
 *
 * @param fingerprint of the model and of the versions of all that it reads
 * @param version new whenever the table may have changed
 */
record ModelState(
        String name, Model.Kind kind, String fingerprint, String version, OptionalLong rows, InputDigests inputs) {

    /** By the keys of the models. */
    static Map<String, ModelState> readAll(Sandbox session) {
        Map<String, ModelState> states = new HashMap<>();
        String query = "select name, upper(kind), fingerprint, version, row_count, inputs from _transform.model_state";
        for (List<String> row : StoreFormat.read(query, session).orElse(List.of())) {
            OptionalLong rows =
                    row.get(4).isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(row.get(4)));
            Model.Kind kind = Model.Kind.valueOf(row.get(1));
            InputDigests inputs = InputDigests.parse(row.get(5));
            states.put(row.get(0), new ModelState(row.get(0), kind, row.get(2), row.get(3), rows, inputs));
        }
        return states;
    }

    /** One that no fingerprint matches. */
    ModelState stale() {
        return new ModelState(name, kind, "", version, rows, inputs);
    }

    long save(Optional<ModelState> earlier, Sandbox session) {
        earlier.ifPresent(old -> StoreFormat.deleteModelState(old.name(), session));
        return session.update("insert into _transform.model_state values (%s, %s, %s, %s, %s, %s, now())"
                .formatted(
                        literal(name),
                        literal(kind.id()),
                        literal(fingerprint),
                        literal(version),
                        rows.isPresent() ? Long.toString(rows.getAsLong()) : "null",
                        literal(inputs.toJson())));
    }
}
