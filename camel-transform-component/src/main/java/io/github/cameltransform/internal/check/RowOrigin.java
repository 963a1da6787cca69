package io.github.cameltransform.internal.check;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.lineage.Feeds;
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
 * @param source absent if the line may be that of several, as after a union
 * @param contract the table's columns, then the line and, for a collection, the page
 */
public record RowOrigin(Optional<String> source, Contract contract, String line, Optional<String> page) {
    private static final String PAGE = "page_id";

    /** The roots are, for each column that the step returns, the sources' columns that feed it. */
    public static Optional<RowOrigin> of(
            Contract table, List<Contract.Returned> returned, List<Feeds> roots, List<SourceDefinition> sources) {
        for (int place = 0; place < returned.size(); place++) {
            Contract.Returned column = returned.get(place);
            Feeds feeds = roots.get(place);
            List<SourceDefinition> numbering = sources.stream()
                    .filter(source -> source.lineColumn()
                            .filter(name -> passesOn(column, feeds, source, name))
                            .isPresent())
                    .toList();
            if (!numbering.isEmpty() && Contract.accepts(ColumnType.INTEGER, column.engineType())) {
                Contract.Bound line = hidden("the.line", ColumnType.INTEGER, place, table);
                Optional<Contract.Bound> page = page(table, returned, roots, numbering);
                return Optional.of(new RowOrigin(
                        Optional.of(numbering.get(0).name())
                                .filter(name -> feeds.origins().stream()
                                        .allMatch(origin -> origin.relation().equals(name))),
                        table.withColumns(Stream.of(table.columns().stream(), Stream.of(line), page.stream())
                                .flatMap(columns -> columns)
                                .toList()),
                        line.name(),
                        page.map(Contract.Bound::name)));
            }
        }
        return Optional.empty();
    }

    private static Optional<Contract.Bound> page(
            Contract table, List<Contract.Returned> returned, List<Feeds> roots, List<SourceDefinition> sources) {
        return IntStream.range(0, returned.size())
                .filter(place ->
                        Contract.accepts(ColumnType.STRING, returned.get(place).engineType())
                                && sources.stream()
                                        .anyMatch(source -> source.isCollection()
                                                && passesOn(returned.get(place), roots.get(place), source, PAGE)))
                .mapToObj(place -> hidden("the.page", ColumnType.STRING, place, table))
                .findFirst();
    }

    /** Under another name only as it is, since a count of lines is no line. Under its own, the least of them is one too. */
    private static boolean passesOn(Contract.Returned column, Feeds feeds, SourceDefinition source, String name) {
        return (Names.key(column.name()).equals(Names.key(name)) || !(feeds.computed() || feeds.approximate()))
                && feeds.origins().contains(new Feeds.Origin(source.name(), name));
    }

    private static Contract.Bound hidden(String name, ColumnType type, int place, Contract table) {
        return Contract.Bound.added(Names.unused(name, table.table().columnNames()), type, true, place + 1);
    }
}
