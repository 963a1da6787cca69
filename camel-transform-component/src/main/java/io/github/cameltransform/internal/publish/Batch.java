package io.github.cameltransform.internal.publish;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.ParameterDefinition;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a run's batch is known again. Neither the release nor the recipe's text counts.
 *
 * @param key a digest of its id; or, without one, of its data and its parameters
 * @param data a digest of the data that the caller supplied, or of all sources if it supplied none
 */
record Batch(Optional<String> id, String key, String data, boolean supplied) {
    private static final int DIGITS = 32;

    static Batch of(Request request, Workspace workspace) {
        RunOptions options = request.options();
        Set<String> named = Names.keys(
                Stream.concat(options.sources().keySet().stream(), options.optionalSources().keySet().stream())
                        .toList());
        List<SourceIdentity> all = request.sources().identities(workspace);
        List<SourceIdentity> supplied = IntStream.range(0, all.size())
                .filter(i -> named.contains(Names.key(all.get(i).name()))
                        || (request.plan().sources().get(i).origin() instanceof SourceDefinition.FromCaller
                                && all.get(i).digest().size() > 0))
                .mapToObj(all::get)
                .toList();
        List<SourceIdentity> counted = supplied.isEmpty() ? all : supplied;
        // Names count only to tell several apart, so that renaming the one source makes no new batch.
        String data = digest(counted.stream()
                .map(source -> (counted.size() > 1 ? Names.key(source.name()) : "") + "\0"
                        + source.digest().sha256())
                .sorted()
                .collect(joining("\0")));
        Set<String> given = Names.keys(options.parameters().keySet());
        String parameters = request.arguments().values().entrySet().stream()
                .filter(value -> given.contains(Names.key(value.getKey()))
                        && !Names.key(value.getKey()).equals(ParameterDefinition.AS_OF))
                .map(value -> "\0" + Names.key(value.getKey()) + "\0"
                        + value.getValue().text())
                .sorted()
                .collect(joining());
        if (options.batchId().filter(String::isBlank).isPresent()) {
            throw ErrorCode.RUN_RECIPE_INVALID
                    .error("the batch id is empty, so every batch would count as the same. Give each its own, or none.")
                    .exception();
        }
        return new Batch(
                options.batchId(),
                digest(options.batchId().map(id -> "id\0" + id).orElse(data + parameters)),
                data,
                !supplied.isEmpty());
    }

    private static String digest(String text) {
        return Sha256.of(text).substring(0, DIGITS);
    }
}
