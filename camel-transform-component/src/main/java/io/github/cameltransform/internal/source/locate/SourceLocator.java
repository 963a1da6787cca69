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
import java.util.ArrayList;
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

    LocatedSource locate(SourceDefinition source, Workspace workspace) {
        SourceErrors errors = new SourceErrors(source.name());
        if (source.kind() == SourceDefinition.Kind.COLLECTION) {
            return collection(source, errors, workspace);
        }
        SourceData data = supplied.get(Names.key(source.name()));
        InputFormat format;
        if (data != null) {
            format = source.format().orElse(Formats.of(data, options));
        } else if (source.origin() instanceof SourceDefinition.FromRows rows) {
            data = SourceData.text(rows.json());
            format = InputFormat.JSON;
        } else if (source.origin() instanceof SourceDefinition.FromPath file) {
            data = fileAt(file.path(), errors);
            format = source.format().orElse(Formats.of(data));
        } else {
            throw errors.invalid("has no data. Give it a path, or supply it: as the body, in the variable source_"
                    + source.name() + ", or with --source " + source.name() + "=FILE.");
        }
        if (data.rows().isPresent()) {
            return JavaRowsSource.stage(source, data.rows().get(), workspace);
        }
        ReadAs readAs = readings.getOrDefault(Names.key(source.name()), LocatedFile.readAs(data, format, source));
        return new LocatedSource.SingleFile(source, LocatedFile.of(data, readAs, errors, workspace));
    }

    private LocatedSource collection(SourceDefinition source, SourceErrors errors, Workspace workspace) {
        if (supplied.containsKey(Names.key(source.name()))) {
            throw errors.invalid("is a collection, so it cannot be supplied. Put its pages under the source root.");
        }
        Optional<Glob> glob = source.origin() instanceof SourceDefinition.FromGlob from
                ? Optional.of(new Glob(options.sourceRoot(), from.glob(), errors))
                : Optional.empty();
        List<SourceDefinition.Page> pages = glob.map(found -> found.expand(workspace).stream()
                        .map(SourceDefinition.Page::at)
                        .toList())
                .orElseGet(() -> ((SourceDefinition.FromPages) source.origin()).pages());
        if (pages.isEmpty()) {
            throw errors.invalid("has no pages. Check its glob or pages, and sourceRoot (--source-root).");
        }
        List<LocatedFile> files = new ArrayList<>();
        for (SourceDefinition.Page page : pages) {
            workspace.checkpoint();
            SourceErrors pageErrors = errors.inPage(page.path());
            SourceData data = fileAt(page.path(), pageErrors);
            InputFormat format = source.format().orElseGet(() -> Formats.of(data));
            InputFormat first = files.isEmpty() ? format : files.get(0).readAs().format();
            if (format != first) {
                throw pageErrors.invalid("is " + format.id() + ", but the first page is " + first.id()
                        + ". Narrow the glob, or state the format.");
            }
            files.add(LocatedFile.of(data, LocatedFile.readAs(data, format, source), pageErrors, workspace));
        }
        return new LocatedSource.Pages(source, pages, files, glob);
    }

    private SourceData fileAt(String path, SourceErrors errors) {
        return SourceData.file(SourceRoot.resolve(options.sourceRoot(), path, errors))
                .withFileName(path);
    }
}
