package io.github.cameltransform.internal.source;

import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Problems;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
                .flatMap(source -> problems.attempt(() -> open(source, supply, workspace)).stream())
                .toList());
    }

    private static OpenSource open(SourceDefinition source, SourceSupply supply, Workspace workspace) {
        return source.kind() == SourceDefinition.Kind.COLLECTION
                ? new CollectionSource(source, supply, workspace).open()
                : new SingleSource(source, supply.inputOf(source), workspace).open();
    }

    public List<Relation.Source> relations() {
        return all.stream().map(OpenSource::relation).toList();
    }

    /** The open sources, and an empty stand-in for each other one whose columns and types the recipe states. */
    public List<Relation.Source> orStandIns(List<SourceDefinition> declared) {
        Set<String> open =
                all.stream().map(source -> source.definition().name()).collect(Collectors.toSet());
        return Stream.concat(
                        relations().stream(),
                        declared.stream()
                                .filter(source -> !open.contains(source.name()))
                                .flatMap(source -> ExpectedColumns.standIn(source).stream()))
                .toList();
    }

    public Set<Path> readableFiles() {
        return all.stream().flatMap(source -> source.readableFiles().stream()).collect(Collectors.toSet());
    }

    /** The users' own files. */
    public List<Path> filesReadInPlace() {
        return originals().filter(StoredFile::isUsers).map(StoredFile::path).toList();
    }

    public List<String> warnings() {
        return all.stream()
                .flatMap(source -> source.warnings().stream()
                        .map(warning -> "source " + source.definition().name() + ": " + warning))
                .toList();
    }

    /** Throws the error of a damaged file, if there is one. */
    public void requireIntact(Sandbox sandbox) {
        all.forEach(source -> source.parquetFiles().forEach(file -> file.requireIntact(sandbox)));
    }

    /** Scans the files, and rewrites those that need it. Those that cannot be read are left out. */
    public OpenSources confirmed(Problems problems) {
        return new OpenSources(all.stream()
                .flatMap(source ->
                        problems
                                .attempt(() -> source.needsRewriting() ? source.rewritten() : source.asConfirmed())
                                .stream())
                .toList());
    }

    /** What is done with the sources. It may ask for their digests once it has read them. */
    public interface Work<T> {
        T with(OpenSources sources, Supplier<List<SourceDigest>> digests);
    }

    /**
     * Does the work while the files are scanned and then hashed, which takes one more core. If a file turns out to need rewriting, whatever came
     * of the work is dropped and it is done again. If a file changed meanwhile, that is the error.
     */
    public <T> T read(Workspace workspace, Work<T> work) {
        try {
            return attempt(workspace, work).orElseGet(() -> {
                workspace.startOver();
                workspace.enter(Stage.SOURCE);
                return Problems.strictly(this::confirmed)
                        .attempt(workspace, work)
                        .orElseThrow();
            });
        } finally {
            originals().forEach(StoredFile::requireUnchanged);
        }
    }

    private <T> Optional<T> attempt(Workspace workspace, Work<T> work) {
        Workspace.Task<Boolean> allPlain = workspace.fork(() -> {
            boolean plain = all.stream().noneMatch(OpenSource::needsRewriting);
            if (!plain) {
                workspace.abandonQueries();
            }
            return plain;
        });
        Workspace.Task<List<SourceDigest>> digests = workspace.fork(() -> {
            allPlain.result();
            return all.stream().map(source -> source.digest(workspace)).toList();
        });
        try {
            return Optional.of(work.with(this, digests::result)).filter(result -> allPlain.result());
        } catch (TransformException | DuckDbException failure) {
            if (allPlain.result()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private Stream<StoredFile> originals() {
        return all.stream().flatMap(source -> source.originals().stream());
    }
}
