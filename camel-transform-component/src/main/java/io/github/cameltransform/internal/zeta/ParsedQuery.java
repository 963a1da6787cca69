package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sql.FrontEnd;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A query that has been read. Immutable. */
record ParsedQuery(Snippet query, String input, List<Item> items, Optional<Term> filter) implements FrontEnd {
    sealed interface Item {}

    record Star() implements Item {}

    record Named(String name, Term term) implements Item {}

    /** Compiles as if every column were NULL, which finds the faults that no input can mend. */
    void rehearse() {
        try {
            compile((path, mayBeAbsent) -> Value.NULL, List.of());
        } catch (Refusal refusal) {
            throw refusal.inText(query);
        }
    }

    @Override
    public String toSql(List<SqlType.Field> columns) {
        try {
            return compile(new InputColumns(input, columns), columns);
        } catch (Refusal refusal) {
            throw refusal.overColumns(query);
        }
    }

    private String compile(Columns columns, List<SqlType.Field> all) {
        List<Named> outputs = new ArrayList<>();
        for (Item item : items) {
            if (item instanceof Named named) {
                outputs.add(named);
            } else {
                all.forEach(column -> outputs.add(new Named(
                        column.name(),
                        Term.constant(
                                column.type().equals(SqlType.NULL)
                                        ? Value.NULL
                                        : InputColumns.reference(column.name())))));
            }
        }
        List<String> repeated = Names.repeated(outputs.stream().map(Named::name).toList());
        if (!repeated.isEmpty()) {
            throw Refusal.invalid("returns two columns named " + repeated.get(0) + ". Give one another name with AS.");
        }
        return outputs.stream()
                        .map(output -> output.term().over(columns).sql() + " as " + identifier(output.name()))
                        .collect(joining(", ", "select ", " from " + identifier(input) + " as " + InputColumns.ALIAS))
                + filter.map(term ->
                                " where " + Conditions.of(term.over(columns)).sql())
                        .orElse("");
    }
}
