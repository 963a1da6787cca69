package io.github.cameltransform.internal.source.stage;

import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Problems;
import java.util.List;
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
        return FileAccess.ofAll(all.stream()
                .flatMap(source -> Stream.of(source.fileAccess(), source.tally().fileAccess()))
                .toList());
    }

    /** Steps bind alike to sources for which these are equal. */
    public List<String> shapes() {
        return all.stream().map(source -> source.shape() + source.undecided()).toList();
    }

    /** One for each source. The sandbox has their {@link #fileAccess}. */
    public List<RowAccount> accounts(Sandbox sandbox) {
        return all.stream().map(source -> source.account(sandbox)).toList();
    }

    public List<String> warnings() {
        return all.stream()
                .flatMap(source -> Stream.concat(source.warnings().stream(), source.tally().warning().stream())
                        .map(warning -> "source " + source.definition().name() + ": " + warning))
                .toList();
    }

    /** Throws the error of a damaged file, if there is one. */
    public void requireIntact(Sandbox sandbox) {
        all.forEach(source ->
                source.schemaFiles().forEach(file -> file.integrityCheck().accept(sandbox)));
    }

    /** Scans the files, and rewrites those that need it. Those that cannot be read are left out. */
    public OpenSources confirmed(Problems problems) {
        return new OpenSources(all.stream()
                .flatMap(source -> problems.attempt(source::confirmed).stream())
                .toList());
    }

    /**
     * Scans the files and then hashes them beside the run, which takes one more core. If one {@linkplain #needRewriting needs
     * rewriting}, the run's queries and the supplier fail.
     */
    public Supplier<List<SourceIdentity>> scanAndHash(Supplier<List<SourceIdentity>> hashing, Workspace workspace) {
        // Sources in memory are hashed sooner than a thread could start.
        if (fileAccess().files().isEmpty()) {
            return hashing;
        }
        return workspace.fork(() -> {
            if (needRewriting()) {
                workspace.abandonQueries();
                throw Workspace.abandoned();
            }
            return hashing.get();
        })::result;
    }

    /** Whether DuckDB would misread a file that it was to read where it lies. It waits for the scan. */
    public boolean needRewriting() {
        return all.stream().anyMatch(OpenSource::needsRewriting);
    }
}
