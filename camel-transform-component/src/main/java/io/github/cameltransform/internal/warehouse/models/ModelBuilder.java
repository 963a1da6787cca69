package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Quote;
import io.github.cameltransform.internal.table.TableSql;
import io.github.cameltransform.internal.warehouse.Landing;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Builds, checks and swaps one model in one transaction, so that a failure or a kill leaves the last good table. */
final class ModelBuilder {
    private final Replacing replacing;
    private final Model model;
    private final Expectations expectations;
    private final Sandbox session;
    private final Workspace workspace;
    private final String table;

    ModelBuilder(Replacing replacing, Expectations expectations, Sandbox session, Workspace workspace) {
        this.replacing = replacing;
        this.model = replacing.model();
        this.expectations = expectations;
        this.session = session;
        this.workspace = workspace;
        this.table = model.name().sql();
    }

    Outcome build(String fingerprint, Optional<FoundSources> data) {
        boolean accumulates = replacing.accumulates();
        Optional<Landing> landing =
                data.map(found -> model.place().owning(() -> Landing.of(found, session, workspace)));
        workspace.enter(Stage.TRANSFORM);
        return session.inWriteTransaction(() -> {
            Map<String, String> inputs = inputsOfAppend();
            boolean loads = !accumulates || !appendsAll() || anyChanged(inputs);
            OptionalLong rows = loads
                    ? load(landing, accumulates)
                    : replacing.last().orElseThrow().rows();
            List<String> warnings =
                    new ArrayList<>(landing.map(Landing::warnings).orElse(List.of()));
            warnings.addAll(Problems.strictly(problems -> expectations.enforce(rows, problems)));
            describe(accumulates);
            String version = loads
                    ? UUID.randomUUID().toString()
                    : replacing.last().orElseThrow().version();
            ModelState state = new ModelState(model.key(), model.kind(), fingerprint, version, rows, inputs);
            replacing.last().ifPresent(last -> last.delete(session));
            state.insert(session);
            return Outcome.of(model, loads ? BuildReport.Status.BUILT : BuildReport.Status.SKIPPED, state, warnings);
        });
    }

    private OptionalLong load(Optional<Landing> landing, boolean accumulates) {
        long maxRows = workspace.limits().maxRows();
        Query create = new Query().add(replacing.create());
        if (!(model.body() instanceof Model.Sql sql)) {
            model.run(create.add(landing.orElseThrow().select() + TableSql.onePast(maxRows)), session);
        } else if (accumulates) {
            new IncrementalLoad(model, sql, session).addBatch(maxRows);
            return OptionalLong.of(Tables.count(table, session));
        } else if (model.objectKind() == Tables.Kind.VIEW) {
            model.run(create.add(sql.select()), session);
            return OptionalLong.empty();
        } else {
            model.run(create.add("select * from ").add(sql.select()).add(TableSql.onePast(maxRows)), session);
            if (sql.config().materialized() == Config.Materialized.INCREMENTAL) {
                new IncrementalLoad(model, sql, session).requireFit(table);
            }
        }
        long rows = Tables.count(table, session);
        return OptionalLong.of(model.place().owning(() -> TableSql.requireWithin(maxRows, rows)));
    }

    /** Whether every load adds all of the query's rows, so that only new data may cause one. */
    private boolean appendsAll() {
        return model.body() instanceof Model.Sql sql
                && sql.config().materialized() == Config.Materialized.INCREMENTAL
                && sql.config().appends()
                && sql.filter().isEmpty();
    }

    // By content, since what it reads may have been rebuilt with the same rows.
    private Map<String, String> inputsOfAppend() {
        Map<String, String> digests = new TreeMap<>();
        if (appendsAll()) {
            Set<String> existing = Tables.kinds(session).keySet();
            model.upstream().stream()
                    .filter(existing::contains)
                    .forEach(key -> digests.put(key, Tables.digest(TableName.ofKey(key), session)));
        }
        return digests;
    }

    // A table that it has only begun to read is an edit, and no new data.
    private boolean anyChanged(Map<String, String> inputs) {
        Map<String, String> before = replacing.last().orElseThrow().inputs();
        return inputs.entrySet().stream()
                .anyMatch(input ->
                        !before.getOrDefault(input.getKey(), input.getValue()).equals(input.getValue()));
    }

    private void describe(boolean hasOldComments) {
        if (!(model.body() instanceof Model.Sql sql)) {
            return;
        }
        if (hasOldComments || sql.description().isPresent()) {
            session.update("comment on " + model.objectKind() + " " + table + " is "
                    + sql.description().map(Quote::literal).orElse("null"));
        }
        Map<String, String> comments = new LinkedHashMap<>();
        if (hasOldComments) {
            session.query(
                            "select column_name from duckdb_columns() where comment is not null and lower(schema_name || '.' || table_name) = lower("
                                    + literal(model.key()) + ")")
                    .forEach(row -> comments.put(Names.key(row.get(0)), "null"));
        }
        sql.columnNotes().forEach(note -> comments.put(Names.key(note.column()), literal(note.text())));
        comments.forEach((column, text) ->
                session.update("comment on column " + table + "." + identifier(column) + " is " + text));
    }
}
