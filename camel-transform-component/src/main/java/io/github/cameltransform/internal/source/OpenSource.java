package io.github.cameltransform.internal.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Sha256;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A source that is ready for DuckDB.
 *
 * @param readableFiles what a sandbox must be allowed to read
 * @param originals the bytes as they came, which identify it
 * @param parquetFiles those whose damage would show only in a query
 * @param confirmation for a large CSV that is to be read where it lies, unless a scan finds that DuckDB would misread it
 */
public record OpenSource(
        SourceDefinition definition,
        String sql,
        Set<Path> readableFiles,
        List<StoredFile> originals,
        ObjectNode dialect,
        List<String> warnings,
        List<ParquetFile> parquetFiles,
        Optional<Confirmation> confirmation) {
    record Confirmation(Supplier<Boolean> isPlain, Supplier<OpenSource> rewritten) {}

    Relation.Source relation() {
        return new Relation.Source(definition.name(), sql);
    }

    /** Scans the file, if that is still to do. */
    boolean needsRewriting() {
        return confirmation.filter(pending -> !pending.isPlain().get()).isPresent();
    }

    OpenSource asConfirmed() {
        return new OpenSource(
                definition, sql, readableFiles, originals, dialect, warnings, parquetFiles, Optional.empty());
    }

    OpenSource rewritten() {
        return confirmation.orElseThrow().rewritten().get();
    }

    /** That of the file; for a collection, of its pages' digests, a line each. */
    SourceDigest digest(Workspace workspace) {
        List<SourceDigest> digests =
                originals.stream().map(file -> file.digest(workspace)).toList();
        if (definition.kind() != SourceDefinition.Kind.COLLECTION) {
            return digests.get(0);
        }
        return new SourceDigest(
                Sha256.of(digests.stream().map(page -> page.sha256() + "\n").collect(joining())),
                digests.stream().mapToLong(SourceDigest::size).sum());
    }
}
