package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.recipe.TestDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.Formats;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.source.GivenSource;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.warehouse.ExactCast;
import io.github.cameltransform.internal.warehouse.Landing;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Makes a table of a test's rows.
 *
 * @param columns those that the table has in a build; empty where only a database or a missing file could tell
 */
record GivenTable(TableName name, TestDefinition.Given given, List<SqlType.Field> columns) {
    /** A seed's or a source's rows are read as its file would be. A model's are cast to its types. */
    void make(Optional<Model> model, Rehearsal rehearsal, Workspace workspace) {
        requireKnownColumns();
        List<String> names = SqlType.Field.names(columns);
        Optional<Model.Data> data =
                model.map(Model::body).filter(Model.Data.class::isInstance).map(Model.Data.class::cast);
        boolean isCast = data.isEmpty() && !columns.isEmpty();
        SourceDefinition source = data.map(Model.Data::source)
                .orElse(SourceDefinition.supplied(
                        name.toString(), isCast ? SourceDefinition.Binding.TEXT : SourceDefinition.Binding.TYPED));
        // Where nothing says what the types are, they are those of a format that has dates.
        InputFormat format = data.map(GivenTable::formatOf).orElse(InputFormat.PARQUET);
        GivenSource rows = GivenSource.of(columns.isEmpty() ? source : source.withColumns(names), format, given);
        String landed = Landing.of(
                        FoundSources.of(
                                rows.definition(),
                                RunOptions.defaults().withSource(source.name(), rows.data()),
                                workspace),
                        rehearsal.session(),
                        workspace)
                .select();
        try {
            rehearsal.make(name, columns.isEmpty() ? landed : isCast ? cast(landed) : widened(landed));
        } catch (DuckDbException e) {
            throw e.toError("reading the given rows of " + name).exception();
        }
    }

    private static InputFormat formatOf(Model.Data data) {
        return data.seed()
                .map(file -> Formats.of(SourceData.file(file), RunOptions.defaults()))
                .orElseGet(() -> GivenSource.formatOf(data.source(), RunOptions.defaults()));
    }

    private String cast(String landed) {
        return select(column -> new ExactCast(column.name()).of(identifier(column.name()), column.type()), landed);
    }

    // The file's types are inferred from its values, so they are only the least that a column has: 2 beside 1.50 is a
    // decimal.
    private String widened(String landed) {
        Function<SqlType.Field, String> typedNull =
                column -> "null::" + column.type().sql();
        return select(
                        column -> {
                            boolean hasValue = given.rows().stream()
                                    .anyMatch(row -> row.valueOf(column.name()).isPresent());
                            return hasValue ? identifier(column.name()) : typedNull.apply(column);
                        },
                        landed)
                + " union all " + select(typedNull, landed) + " where false";
    }

    private String select(Function<SqlType.Field, String> value, String landed) {
        return columns.stream()
                .map(column -> value.apply(column) + " as " + identifier(column.name()))
                .collect(joining(", ", "select ", " from (" + landed + ")"));
    }

    private void requireKnownColumns() {
        for (String column : given.columns()) {
            if (!columns.isEmpty() && SqlType.Field.find(columns, column).isEmpty()) {
                throw ErrorCode.RUN_RECIPE_INVALID
                        .error("given names " + column + ", which " + name + " does not have. It has: "
                                + Names.list(SqlType.Field.names(columns)) + ".")
                        .withColumn(column)
                        .exception();
            }
        }
    }
}
