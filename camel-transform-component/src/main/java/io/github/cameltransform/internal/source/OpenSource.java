package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Json;
import java.nio.file.Path;
import java.util.Optional;

/** A source that is ready for DuckDB. */
public final class OpenSource {
    private final SourceDefinition definition;
    private final StoredFile file;
    private final StoredFile.Access access;
    private final String sql;
    private final Optional<Path> readInPlace;

    OpenSource(
            SourceDefinition definition,
            StoredFile file,
            StoredFile.Access access,
            String sql,
            Optional<Path> readInPlace) {
        this.definition = definition;
        this.file = file;
        this.access = access;
        this.sql = sql;
        this.readInPlace = readInPlace;
    }

    public SourceDefinition definition() {
        return definition;
    }

    public Relation.Source relation() {
        return new Relation.Source(definition.name(), sql);
    }

    /** What a sandbox must be allowed to read. */
    public Path readableFile() {
        return access.grant();
    }

    /** The user's own file, where there is one. */
    public Optional<Path> readInPlace() {
        return readInPlace;
    }

    public ObjectNode dialect() {
        return Json.object()
                .put("format", "csv")
                .put("delimiter", ",")
                .put("quote", "\"")
                .put("encoding", "UTF-8");
    }

    public SourceDigest digest(Workspace workspace) {
        return file.digest(workspace);
    }

    public void requireUnchanged() {
        file.requireUnchanged();
    }

    /** Throws this source's error, if it is what DuckDB failed on. */
    public void rejectIfCause(DuckDbException failure) {
        if (failure.words().contains("\n  file = " + access.name() + "\n")) {
            throw CsvFile.explain(failure.words(), new SourceErrors(definition.name()));
        }
    }
}
