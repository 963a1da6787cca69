package io.github.cameltransform.internal.source.stage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.table.Contract;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The relation of an optional source that has no data. */
public final class EmptySource {
    private EmptySource() {}

    public static OpenSource of(SourceDefinition source, ObjectNode dialect) {
        List<String> own = ExpectedColumns.withoutData(source);
        Stream<Contract.Returned> provenance = source.isCollection() ? Provenance.columns(source) : Stream.empty();
        String sql = Contract.Returned.standIn(
                Stream.concat(ExpectedColumns.typed(source, own), provenance).toList());
        List<SqlType.Field> undecided = source.isTyped()
                ? own.stream()
                        .filter(name -> source.rules().typeOf(name).isEmpty())
                        .map(name -> new SqlType.Field(name, SqlType.NULL))
                        .toList()
                : List.of();
        return new OpenSource(
                source,
                sql,
                sql,
                undecided,
                FileAccess.NOTHING,
                dialect,
                List.of(),
                List.of(),
                RowTally.of(0),
                Optional.empty());
    }
}
