package io.github.cameltransform.internal.source;

import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Problems;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources of one run. */
public record OpenSources(List<OpenSource> all) {
    /** Those that can be opened; the problems of the others are added. */
    public static OpenSources open(
            List<SourceDefinition> sources, SourceSupply supply, Workspace workspace, Problems problems) {
        return new OpenSources(sources.stream()
                .flatMap(source -> problems.attempt(() -> Sources.open(source, supply, workspace)).stream())
                .toList());
    }

    public List<Relation.Source> relations() {
        return all.stream().map(OpenSource::relation).toList();
    }

    /** The open sources, and a stand-in for each other one whose columns the recipe lists. */
    public List<Relation.Source> orStandIns(List<SourceDefinition> declared) {
        Set<SourceDefinition> open = all.stream().map(OpenSource::definition).collect(Collectors.toSet());
        return Stream.concat(
                        relations().stream(),
                        declared.stream()
                                .filter(source -> !open.contains(source))
                                .flatMap(source -> Sources.standIn(source).stream()))
                .toList();
    }

    public Set<Path> readableFiles() {
        return all.stream().map(OpenSource::readableFile).collect(Collectors.toSet());
    }

    public List<SourceDigest> digests(Workspace workspace) {
        return all.stream().map(source -> source.digest(workspace)).toList();
    }

    public void rejectIfCause(DuckDbException failure) {
        all.forEach(source -> source.rejectIfCause(failure));
    }

    /** Does the work. If a source changed meanwhile, that is the error, whatever the work made of it. */
    public <T> T whileUnchanged(Supplier<T> work) {
        try {
            return work.get();
        } finally {
            all.forEach(OpenSource::requireUnchanged);
        }
    }
}
