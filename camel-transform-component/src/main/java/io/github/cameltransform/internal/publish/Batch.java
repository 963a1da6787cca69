package io.github.cameltransform.internal.publish;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.ParameterDefinition;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
        Optional<String> id = request.options().batchId();
        if (id.filter(String::isBlank).isPresent()) {
            throw ErrorCode.RUN_RECIPE_INVALID
                    .error("the batch id is empty, so every batch would count as the same. Give each its own, or none.")
                    .exception();
        }
        Map<String, String> parameters = request.arguments().values().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, value -> value.getValue().text()));
        return of(id, request.sources().identities(workspace), parameters, request, workspace);
    }

    /** That of an earlier run, which is taken to have been given the same sources and parameters by name. */
    static Batch recordedIn(StoredRecord record, Request request, Workspace workspace) {
        return of(Optional.empty(), record.sources(), record.parameters(), request, workspace);
    }

    TableState.Taken taken(long version, boolean fullRefresh) {
        return new TableState.Taken(key, data, supplied, version, fullRefresh);
    }

    private static Batch of(
            Optional<String> id,
            List<SourceIdentity> all,
            Map<String, String> values,
            Request request,
            Workspace workspace) {
        Set<String> supplied = suppliedSources(request, workspace);
        List<SourceIdentity> counted = all.stream()
                .filter(source -> supplied.isEmpty() || supplied.contains(Names.key(source.name())))
                .toList();
        // Names count only to tell several apart, so that renaming the one source makes no new batch.
        String data = digest(counted.stream()
                .map(source -> (counted.size() > 1 ? Names.key(source.name()) : "") + "\0"
                        + source.digest().sha256())
                .sorted()
                .collect(joining("\0")));
        Set<String> given = Names.keys(request.options().parameters().keySet());
        String parameters = values.entrySet().stream()
                .filter(value -> given.contains(Names.key(value.getKey()))
                        && !Names.key(value.getKey()).equals(ParameterDefinition.AS_OF))
                .map(value -> "\0" + Names.key(value.getKey()) + "\0" + value.getValue())
                .sorted()
                .collect(joining());
        return new Batch(id, digest(id.map(own -> "id\0" + own).orElse(data + parameters)), data, !supplied.isEmpty());
    }

    private static Set<String> suppliedSources(Request request, Workspace workspace) {
        RunOptions options = request.options();
        Set<String> named = Names.keys(
                Stream.concat(options.sources().keySet().stream(), options.optionalSources().keySet().stream())
                        .toList());
        List<SourceIdentity> all = request.sources().identities(workspace);
        return IntStream.range(0, all.size())
                .filter(i -> named.contains(Names.key(all.get(i).name()))
                        || (request.plan().sources().get(i).origin() instanceof SourceDefinition.FromCaller
                                && all.get(i).digest().size() > 0))
                .mapToObj(i -> Names.key(all.get(i).name()))
                .collect(Collectors.toSet());
    }

    private static String digest(String text) {
        return Sha256.of(text).substring(0, DIGITS);
    }
}
