package io.github.cameltransform.internal.source.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.stage.JavaRows;
import io.github.cameltransform.internal.source.stage.OpenSource;
import io.github.cameltransform.internal.source.stage.TextColumns;
import io.github.cameltransform.internal.source.stage.TextRelation;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.SealedTable;
import java.util.List;
import java.util.Optional;

/** A source of Java rows. They can be iterated only once and have no bytes, so they are staged at once and identified by that. */
final class JavaRowsSource implements LocatedSource {
    private final Workspace workspace;
    private final TextColumns columns;
    private final List<String> knownTypes;
    private final StoredFile staged;
    private final OpenSource open;

    JavaRowsSource(SourceDefinition source, Iterable<?> rows, Workspace workspace) {
        SourceErrors errors = new SourceErrors(source.name());
        TextRelation relation = new TextRelation(source, InputFormat.JSON, errors, workspace);
        this.workspace = workspace;
        this.columns = relation.columns();
        this.knownTypes = source.isTyped() && rows instanceof SealedTable table ? table.engineTypes() : List.of();
        columns.knownTypes(knownTypes);
        this.open = relation.staged(sink -> {
            JavaRows.read(rows, sink, errors);
            return new ReadReport(Json.object().put("format", "rows"), List.of(), Optional.empty());
        });
        this.staged = open.fileAccess().files().stream()
                .findFirst()
                .map(file -> StoredFile.inScratch(file, errors))
                .orElseGet(() -> StoredFile.inMemory(
                        String.join("", open.fileAccess().texts().values()).getBytes(UTF_8), errors));
    }

    @Override
    public List<StoredFile> originals() {
        return List.of(staged);
    }

    // The staged text has neither the names nor the types: the text 1 and the number 1 look the same in it.
    @Override
    public SourceIdentity identity() {
        ObjectNode readAs = Json.object().put("format", "rows");
        columns.names().forEach(readAs.putArray("columns")::add);
        columns.inferredCasts().forEach(readAs.putArray("casts")::add);
        if (!knownTypes.isEmpty()) {
            knownTypes.forEach(readAs.putArray("types")::add);
        }
        return new SourceIdentity(open.definition().name(), staged.digest(workspace), readAs);
    }

    @Override
    public OpenSource open() {
        return open;
    }
}
