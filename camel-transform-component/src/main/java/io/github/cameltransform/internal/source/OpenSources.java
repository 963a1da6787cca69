package io.github.cameltransform.internal.source;

import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Problems;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources of one run. */
public record OpenSources(List<OpenSource> all) {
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

    public FileAccess fileAccess() {
        return FileAccess.ofAll(all.stream().map(OpenSource::fileAccess).toList());
    }

    /** Steps bind alike to sources for which these are equal. */
    public List<String> shapes() {
        return all.stream().map(source -> source.shape() + source.undecided()).toList();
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
                .flatMap(source -> problems.attempt(source::confirmed).stream())
                .toList());
    }

    /** What is done with the sources. It asks for their identities once it has read them, which waits for the scan. */
    public interface Work<T> {
        T with(OpenSources sources, Supplier<List<SourceIdentity>> identities);
    }

    /**
     * Does the work while the files are scanned and then hashed, which takes one more core. If a file turns out to need
     * rewriting, whatever came of the work is dropped and it is done again.
     */
    public <T> T read(Workspace workspace, Supplier<List<SourceIdentity>> hashing, Work<T> work) {
        // Sources in memory are hashed sooner than a thread could start.
        if (fileAccess().files().isEmpty()) {
            return work.with(this, hashing);
        }
        return attempt(workspace, hashing, work).orElseGet(() -> {
            workspace.startOver();
            workspace.enter(Stage.SOURCE);
            return Problems.strictly(this::confirmed)
                    .attempt(workspace, hashing, work)
                    .orElseThrow();
        });
    }

    private <T> Optional<T> attempt(Workspace workspace, Supplier<List<SourceIdentity>> hashing, Work<T> work) {
        Workspace.Task<List<SourceIdentity>> identities = workspace.fork(() -> {
            if (isPlain()) {
                return hashing.get();
            }
            workspace.sandboxes().abandon();
            throw Workspace.unwanted();
        });
        try {
            return Optional.of(work.with(this, identities::result));
        } catch (TransformException | DuckDbException failure) {
            if (isPlain()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private boolean isPlain() {
        return all.stream().noneMatch(OpenSource::needsRewriting);
    }
}
