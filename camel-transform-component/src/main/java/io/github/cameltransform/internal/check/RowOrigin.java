package io.github.cameltransform.internal.check;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a table's rows came from, as far as its step passes that on.
 *
 * @param source absent if several have a line column of that name
 * @param contract the table's columns, then the line and, for a collection, the page
 */
public record RowOrigin(Optional<String> source, Contract contract, String line, Optional<String> page) {
    /** The sources are those that the step reads, however indirectly. */
    public static Optional<RowOrigin> of(
            Contract table, List<Contract.Returned> returned, List<SourceDefinition> sources) {
        for (SourceDefinition source : sources) {
            Optional<Contract.Bound> line = source.lineColumn()
                    .flatMap(name -> passedOn(name, "the.line", ColumnType.INTEGER, table, returned));
            if (line.isPresent()) {
                boolean alone = sources.stream()
                                .filter(other -> other.lineColumn()
                                        .map(Names::key)
                                        .equals(source.lineColumn().map(Names::key)))
                                .count()
                        == 1;
                Optional<Contract.Bound> page = passedOn("page_id", "the.page", ColumnType.STRING, table, returned)
                        .filter(any -> source.kind() == SourceDefinition.Kind.COLLECTION);
                return Optional.of(new RowOrigin(
                        Optional.of(source.name()).filter(any -> alone),
                        table.withColumns(Stream.of(table.columns().stream(), line.stream(), page.stream())
                                .flatMap(columns -> columns)
                                .toList()),
                        line.get().name(),
                        page.map(Contract.Bound::name)));
            }
        }
        return Optional.empty();
    }

    private static Optional<Contract.Bound> passedOn(
            String name, String hidden, ColumnType type, Contract table, List<Contract.Returned> returned) {
        return IntStream.range(0, returned.size())
                .filter(i -> Names.key(returned.get(i).name()).equals(Names.key(name))
                        && Contract.accepts(type, returned.get(i).engineType()))
                .mapToObj(i ->
                        Contract.Bound.added(Names.unused(hidden, table.table().columnNames()), type, true, i + 1))
                .findFirst();
    }
}
