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

    /** Of rows that a reader of ours writes to scratch space. */
    OpenSource staged(Function<RowSink, Settled> reader) {
        StagedRows rows = new StagedRows(columns, workspace);
        Settled settled;
        try (rows) {
            settled = reader.apply(rows);
        }
        if (columns.names().isEmpty()) {
            ExpectedColumns.withoutData(source).forEach(rows::column);
        }
        ExpectedColumns.require(source, columns.names(), errors);
        return of(rows.select(), rows.file(), settled, Optional.empty());
    }

    /** Of SQL that reads the cells from a file, once the columns are known. */
    OpenSource of(String textSql, Path readable, Settled settled, Optional<OpenSource.Confirmation> confirmation) {
        String sql = "select " + columns.selectList(textSql, readable, workspace) + " from (" + textSql + ")";
        List<String> warnings = Stream.concat(settled.warnings().stream(), columns.warnings().stream())
                .toList();
        return new OpenSource(
                source,
                sql,
                columns.undecided(),
                Set.of(readable),
                settled.dialectOf(format),
                warnings,
                List.of(),
                confirmation);
    }
}
