package io.github.cameltransform.internal.source;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes an open source of text cells: it names and types the columns, and holds them to those that the recipe lists. */
record TextRelation(
        SourceDefinition source, InputFormat format, TextColumns columns, SourceErrors errors, Workspace workspace) {

    TextRelation(SourceDefinition source, InputFormat format, SourceErrors errors, Workspace workspace) {
        this(source, format, new TextColumns(source, format, errors), errors, workspace);
    }

    /** Of rows that a reader of ours stages. */
    OpenSource staged(Function<RowSink, Settled> reader) {
        StagedRows rows = new StagedRows("rows of " + source.name(), columns, workspace);
        Settled settled;
        try (rows) {
            settled = reader.apply(rows);
        }
        if (columns.names().isEmpty()) {
            ExpectedColumns.withoutData(source).forEach(rows::column);
        }
        ExpectedColumns.require(source, columns.names(), errors);
        return of(rows.cells(), settled, Optional.empty());
    }

    /** Once the columns are known. */
    OpenSource of(TextCells cells, Settled settled, Optional<OpenSource.Confirmation> confirmation) {
        String sql = "select " + columns.selectList(cells, workspace) + " from (" + cells.select() + ")";
        List<String> warnings = Stream.concat(settled.warnings().stream(), columns.warnings().stream())
                .toList();
        return new OpenSource(
                source,
                sql,
                columns.undecided(),
                cells.grant(),
                settled.dialectOf(format),
                warnings,
                List.of(),
                confirmation);
    }
}
