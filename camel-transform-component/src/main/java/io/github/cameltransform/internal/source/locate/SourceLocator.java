package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.ReadAs;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides where each source's data comes from: the caller, or what the recipe says. */
public final class SourceLocator {
    private final RunOptions options;
    private final Map<String, ReadAs> readings;
    private final Map<String, SourceData> supplied = new HashMap<>();

    /** The readings, by the keys of sources' names, replace what a file's name, its content type or an option would say. */
    public SourceLocator(
            List<SourceDefinition> sources, RunOptions options, Map<String, ReadAs> readings, Problems problems) {
        this.options = options;
        this.readings = readings;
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
        return supplied.containsKey(Names.key(source.name()))
                || !(source.origin() instanceof SourceDefinition.FromCaller);
    }

    /** The data of a source that is not a collection. */
    Input inputOf(SourceDefinition source) {
        Input input = find(source);
        return new Input(input.data(), readings.getOrDefault(Names.key(source.name()), input.reading()));
    }

    private Input find(SourceDefinition source) {
        SourceData data = supplied.get(Names.key(source.name()));
        if (data != null) {
            return Input.of(data, source.format().orElseGet(() -> Formats.of(data, options)), source);
        }
        SourceErrors errors = new SourceErrors(source.name());
        if (source.origin() instanceof SourceDefinition.FromRows rows) {
            return Input.of(SourceData.text(rows.json()), InputFormat.JSON, source);
        }
        if (source.origin() instanceof SourceDefinition.FromPath file) {
            return inputAt(file.path(), source, errors);
        }
        throw errors.invalid("has no data. Give it a path, or supply it: as the body, in the variable source_"
                + source.name() + ", or with --source " + source.name() + "=FILE.");
    }

    Input inputAt(String path, SourceDefinition source, SourceErrors errors) {
        SourceData data = SourceData.file(SourceRoot.resolve(options.sourceRoot(), path, errors))
                .withFileName(path);
        return Input.of(data, source.format().orElseGet(() -> Formats.of(data)), source);
    }

    List<SourceDefinition.Page> pagesOf(SourceDefinition source, Workspace workspace) {
        SourceErrors errors = new SourceErrors(source.name());
        if (supplied.containsKey(Names.key(source.name()))) {
            throw errors.invalid("is a collection, so it cannot be supplied. Put its pages under the source root.");
        }
        List<SourceDefinition.Page> pages = globOf(source)
                .map(glob -> glob.expand(workspace).stream()
                        .map(SourceDefinition.Page::at)
                        .toList())
                .orElseGet(() -> ((SourceDefinition.FromPages) source.origin()).pages());
        if (pages.isEmpty()) {
            throw errors.invalid("has no pages. Check its glob or pages, and sourceRoot (--source-root).");
        }
        return pages;
    }

    Optional<Glob> globOf(SourceDefinition source) {
        return source.origin() instanceof SourceDefinition.FromGlob glob
                ? Optional.of(new Glob(options.sourceRoot(), glob.glob(), new SourceErrors(source.name())))
                : Optional.empty();
    }
}
