package io.github.cameltransform.internal.source;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides where each source's data comes from: the caller, or the recipe's path. */
public final class SourceSupply {
    private final RunOptions options;
    private final Map<String, SourceData> supplied = new HashMap<>();

    public SourceSupply(List<SourceDefinition> sources, RunOptions options, Problems problems) {
        this.options = options;
        List<String> names = sources.stream().map(SourceDefinition::name).toList();
        options.optionalSources().forEach((name, data) -> supplied.put(Names.key(name), data));
        options.sources().forEach((name, data) -> {
            supplied.put(Names.key(name), data);
            if (!Names.keys(names).contains(Names.key(name))) {
                problems.add(new SourceErrors(name)
                        .error("was supplied, but is not in the recipe, whose sources are: " + Names.list(names)
                                + "."));
            }
        });
        List<String> waiting = sources.stream()
                .filter(source -> !has(source))
                .map(SourceDefinition::name)
                .toList();
        if (options.data().isPresent() && waiting.size() == 1) {
            supplied.put(Names.key(waiting.get(0)), options.data().get());
        } else if (options.data().isPresent() && waiting.size() > 1) {
            problems.add(new SourceErrors(waiting.get(0))
                    .error("has no data: the body can supply one source, but " + Names.list(waiting)
                            + " all lack one. Supply all but one in variables named source_<name>."));
        }
    }

    public boolean has(SourceDefinition source) {
        return supplied.containsKey(Names.key(source.name())) || source.path().isPresent();
    }

    SourceData dataOf(SourceDefinition source) {
        SourceData data = supplied.get(Names.key(source.name()));
        if (data != null) {
            return data;
        }
        SourceErrors errors = new SourceErrors(source.name());
        String path = source.path()
                .orElseThrow(() ->
                        errors.invalid("has no data. Give it a path, or supply it: as the body, in the variable source_"
                                + source.name() + ", or with --source " + source.name() + "=FILE."));
        return SourceData.file(SourceRoot.resolve(options.sourceRoot(), path, errors));
    }
}
