package io.github.cameltransform.internal.source;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns a source's data into a relation. */
final class Sources {
    private Sources() {}

    static OpenSource open(SourceDefinition source, SourceSupply supply, Workspace workspace) {
        SourceErrors errors = new SourceErrors(source.name());
        SourceData data = supply.dataOf(source);
        if (data.content() instanceof SourceData.RowContent rows) {
            return openRows(source, rows.rows(), errors, workspace);
        }
        if (!data.charset().orElse(UTF_8).equals(UTF_8)) {
            throw errors.invalid("has the encoding " + data.charset().orElseThrow() + ". Send it as UTF-8.");
        }
        StoredFile file = data.content() instanceof SourceData.FileContent named
                ? StoredFile.inPlace(named.path(), errors)
                : StoredFile.copyOf(((SourceData.StreamContent) data.content()).opener(), errors, workspace);
        List<String> columns = CsvFile.header(file.path(), errors);
        requireColumns(source, columns, errors);
        StoredFile.Access access = file.access(workspace);
        Optional<Path> inPlace =
                Optional.of(file.path()).filter(path -> data.content() instanceof SourceData.FileContent);
        return new OpenSource(source, file, access, CsvFile.select(access.name(), columns), inPlace);
    }

    /** An empty relation for steps to bind against, where the recipe lists the source's columns. */
    static Optional<Relation.Source> standIn(SourceDefinition source) {
        if (source.columns().isEmpty()) {
            return Optional.empty();
        }
        String columns = source.columns().stream()
                .map(name -> "null::varchar as " + identifier(name))
                .collect(joining(", "));
        return Optional.of(new Relation.Source(source.name(), "select " + columns + " where false"));
    }

    private static OpenSource openRows(
            SourceDefinition source, Iterable<?> rows, SourceErrors errors, Workspace workspace) {
        StagedRows staged = new StagedRows(workspace);
        List<String> found;
        try (staged) {
            found = JavaRows.stage(rows, staged, errors);
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
        List<String> columns = found.isEmpty() ? source.columns() : found;
        if (columns.isEmpty()) {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error("source " + source.name()
                            + " has no columns, because its rows have none. List them under the source's columns.")
                    .withSource(source.name())
                    .exception();
        }
        requireColumns(source, columns, errors);
        StoredFile file = StoredFile.inPlace(staged.file(), errors);
        return new OpenSource(source, file, file.access(workspace), staged.select(columns), Optional.empty());
    }

    private static void requireColumns(SourceDefinition source, List<String> found, SourceErrors errors) {
        Set<String> keys = Names.keys(found);
        List<String> missing = source.columns().stream()
                .filter(name -> !keys.contains(Names.key(name)))
                .toList();
        if (!missing.isEmpty()) {
            throw errors.error("lacks the columns " + Names.list(missing) + ". It has: " + Names.list(found)
                            + ". Mend the data, or the source's columns.")
                    .withColumn(missing.get(0))
                    .exception();
        }
    }
}
