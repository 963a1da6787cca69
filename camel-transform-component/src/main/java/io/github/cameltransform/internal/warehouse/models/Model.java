package io.github.cameltransform.internal.warehouse.models;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.recipe.ContractDefinition;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Expression;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.warehouse.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A seed, a source or a SQL file of a project: something that becomes one table or view.
 *
 * @param upstream the keys of the tables that it is built after, and rebuilt with
 * @param calls the keys of the macros and Java functions that it uses
 * @param digest of all in the project that decides it, less white space
 */
record Model(
        TableName name,
        Place place,
        Body body,
        Set<String> upstream,
        Set<String> calls,
        List<Expectation> expectations,
        String digest) {

    sealed interface Body {}

    /** A seed has a file; a source has what {@code project.yml} says. */
    record Data(SourceDefinition source, Optional<Path> seed) implements Body {}

    /**
     * @param dependsOn the directive that replaces the list of what it reads
     */
    record Sql(
            Select select,
            Config config,
            Optional<Expression> filter,
            Optional<Place> dependsOn,
            Optional<String> description,
            List<ColumnNote> columnNotes)
            implements Body {}

    record Faulty(List<TransformError> problems) implements Body {}

    record ColumnNote(String column, String text, Place place) {}

    /** What an assertion or a contract wants of the finished table. */
    sealed interface Expectation {
        Place place();
    }

    record Assertion(CheckDefinition check, Place place) implements Expectation {}

    record ExpectedColumn(
            String contract,
            ContractDefinition.ContractedColumn column,
            CheckDefinition.OnFailure severity,
            Place place)
            implements Expectation {}

    static Model faulty(TableName name, Place place, List<TransformError> problems) {
        return new Model(name, place, new Faulty(problems), Set.of(), Set.of(), List.of(), "");
    }

    String key() {
        return name.key();
    }

    /** As {@code model_state} spells it. */
    String kind() {
        return body instanceof Sql sql ? Names.key(sql.config().materialized().name()) : "data";
    }

    Tables.Kind objectKind() {
        return kind().equals("view") ? Tables.Kind.VIEW : Tables.Kind.TABLE;
    }

    /** An error that is about this model, and about its file as a whole. */
    TransformError error(ErrorCode code, String predicate) {
        return place.own(code.error("model " + name + " " + predicate)).withStep(name.toString());
    }

    /** Runs a statement that holds the model's SQL, and says a failure of its line. */
    long run(Query statement, Sandbox session) {
        try {
            return session.update(statement.text());
        } catch (DuckDbException e) {
            throw place.locate(statement.locate(e).orElseGet(() -> e.toError("model " + name)))
                    .exception();
        }
    }
}
