package io.github.cameltransform.internal.warehouse.models;

import static java.util.Objects.requireNonNull;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.warehouse.Graph;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A project as its files have it. A model that has problems is among the rest, so that they can go on without it.
 *
 * @param models by key
 * @param problems those that are no one model's, and stop any build
 */
record Project(
        Path database,
        Path sourceRoot,
        Map<String, Model> models,
        Graph graph,
        Macros macros,
        List<TransformError> problems) {

    Model model(String key) {
        return requireNonNull(models.get(key));
    }

    /** Each after all that it reads. */
    List<Model> inOrder() {
        return graph.order().stream().map(this::model).toList();
    }

    /** The keys of the models that the names stand for. */
    Set<String> named(List<String> names) {
        return names.stream().map(this::keyOf).collect(Collectors.toSet());
    }

    FoundSources find(Model.Data data, Workspace workspace) {
        RunOptions options = RunOptions.defaults().withSourceRoot(sourceRoot);
        return FoundSources.of(
                data.source(),
                data.seed()
                        .map(file -> options.withSource(data.source().name(), SourceData.file(file)))
                        .orElse(options),
                workspace);
    }

    private String keyOf(String name) {
        String key = Names.key(name);
        List<String> matches = models.containsKey(key)
                ? List.of(key)
                : models.keySet().stream()
                        .filter(other -> other.endsWith("." + key))
                        .toList();
        if (matches.size() != 1) {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error(
                            matches.isEmpty()
                                    ? "the project has no model " + name + "." + Names.suggestion(name, models.keySet())
                                    : "the name " + name + " fits " + Names.list(matches) + ". Give its schema.")
                    .exception();
        }
        return matches.get(0);
    }
}
