package io.github.cameltransform.internal.warehouse.models;

import io.github.cameltransform.api.BuildReport;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.locate.Sources;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.TableSql;
import io.github.cameltransform.internal.warehouse.SourceImport;
import io.github.cameltransform.internal.warehouse.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/** Builds, checks and swaps one model in one transaction, so that a failure or a kill leaves the last good table. */
final class ModelBuilder {
    private final ModelTarget replacing;
    private final Model model;
    private final Expectations expectations;
    private final Sandbox session;
    private final Workspace workspace;
    private final String table;

    ModelBuilder(ModelTarget replacing, Expectations expectations, Sandbox session, Workspace workspace) {
        this.replacing = replacing;
        this.model = replacing.model();
        this.expectations = expectations;
        this.session = session;
        this.workspace = workspace;
        this.table = model.name().sql();
    }

    ModelOutcome build(String fingerprint, Optional<Sources> data, InputDigests inputs) {
        boolean accumulates = replacing.accumulates();
        Optional<SourceImport> imported =
                data.map(found -> model.reading(() -> SourceImport.of(found, session, workspace)));
        workspace.enter(Stage.TRANSFORM);
        return session.inWriteTransaction(() -> {
            List<String> warnings = new ArrayList<>(model.warnings());
            boolean changed = true;
            if (model.body() instanceof Model.Sql sql && accumulates) {
                changed = addTo(sql, inputs, warnings);
            } else {
                create(imported);
            }
            OptionalLong rows = countRows(accumulates);
            imported.map(SourceImport::warnings).ifPresent(warnings::addAll);
            warnings.addAll(check(rows));
            if (model.body() instanceof Model.Sql sql) {
                Comments.write(model, sql, session);
            }
            String version = changed
                    ? UUID.randomUUID().toString()
                    : replacing.last().orElseThrow().version();
            ModelState state = new ModelState(model.key(), model.kind(), fingerprint, version, rows, inputs);
            state.save(replacing.last(), session);
            return ModelOutcome.of(
                    model, changed ? BuildReport.Status.BUILT : BuildReport.Status.SKIPPED, state, warnings);
        });
    }

    private void create(Optional<SourceImport> imported) {
        String onePast = TableSql.onePast(workspace.limits().maxRows());
        Query create = new Query().add(replacing.create());
        if (!(model.body() instanceof Model.Sql sql)) {
            model.run(create.add(imported.orElseThrow().select() + onePast), session);
        } else if (model.kind() == Model.Kind.VIEW) {
            model.run(create.add(sql.select()), session);
        } else {
            model.run(create.add("select * from ").add(sql.select()).add(onePast), session);
            if (model.kind() == Model.Kind.INCREMENTAL) {
                new IncrementalLoad(model, sql, session).rehearse();
            }
        }
    }

    /** Says whether the table may have changed. */
    private boolean addTo(Model.Sql sql, InputDigests inputs, List<String> warnings) {
        IncrementalLoad load = new IncrementalLoad(model, sql, session);
        Comments.clear(model, session);
        if (sql.appendsAll()
                && !inputs.areNewSince(replacing.last().orElseThrow().inputs())) {
            return load.addColumnsOnly();
        }
        load.addBatch(workspace.limits().maxRows()).ifPresent(warnings::add);
        return true;
    }

    // What has accumulated may pass the ceiling; each batch is held to it.
    private OptionalLong countRows(boolean accumulates) {
        if (model.kind() == Model.Kind.VIEW) {
            return OptionalLong.empty();
        }
        long rows = Tables.count(table, session);
        return OptionalLong.of(
                accumulates
                        ? rows
                        : model.place()
                                .owning(() -> TableSql.requireWithin(
                                        workspace.limits().maxRows(), rows)));
    }

    private List<String> check(OptionalLong rows) {
        Problems problems = new Problems();
        List<String> warnings = expectations.enforce(rows, problems);
        if (!problems.isEmpty()) {
            throw ModelOutcome.together(problems.all()).exception();
        }
        return warnings;
    }
}
