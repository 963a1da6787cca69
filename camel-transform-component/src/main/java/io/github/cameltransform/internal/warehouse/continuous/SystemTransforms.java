package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.TransformStatus;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What users see of the transforms. */
final class SystemTransforms {

    record Status(Path database, String name, TransformStatus.State state, long lag, Optional<String> lastError)
            implements TransformStatus {}

    private SystemTransforms() {}

    static Relation relation(Registry registry) {
        String none =
                "select null::varchar as name, null::varchar as source, null::varchar as target, null::varchar as state, null::varchar as start,"
                        + " null::bigint as reflected_position, null::bigint as lag, null::bigint as rows_emitted, null::varchar as last_error where false";
        List<Transform> transforms = registry.all(Transform.class);
        String rows = transforms.stream()
                .map(transform -> "(%s, %s, %s, %s, 'latest', %s, %s, %s, nullif(%s, ''))"
                        .formatted(
                                literal(transform.name()),
                                literal(registry.sourceOf(transform).shown()),
                                literal(registry.targetOf(transform).shown()),
                                literal(Names.key(transform.state().name())),
                                transform.position(),
                                registry.lag(transform),
                                transform.rowsEmitted(),
                                literal(transform.lastError())))
                .collect(joining(", ", " union all values ", ""));
        return new Relation.Source(StatementParser.SYSTEM_TRANSFORMS, transforms.isEmpty() ? none : none + rows);
    }

    static String createStatement(Transform transform, Registry registry) {
        TableName target = registry.targetOf(transform).name();
        String schema =
                Names.key(target.schema()).equals(TableName.DEFAULT_SCHEMA) ? "" : spelled(target.schema()) + ".";
        return "CREATE TRANSFORM " + spelled(transform.name()) + " INTO " + schema + spelled(target.name()) + " AS "
                + transform.definition().body() + " SETTINGS start = 'latest'";
    }

    static List<TransformStatus> statuses(Path database, Registry registry) {
        return registry.all(Transform.class).stream()
                .<TransformStatus>map(transform -> new Status(
                        database,
                        transform.name(),
                        transform.state(),
                        registry.lag(transform),
                        Optional.of(transform.lastError()).filter(error -> !error.isEmpty())))
                .toList();
    }

    private static String spelled(String name) {
        return name.matches("(?i)(?!if$)[a-z_]\\w*") ? name : identifier(name);
    }
}
