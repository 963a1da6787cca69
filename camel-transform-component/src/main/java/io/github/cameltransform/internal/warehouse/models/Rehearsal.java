package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.TableSql;
import io.github.cameltransform.internal.warehouse.SourceImport;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import io.github.cameltransform.internal.warehouse.Tables;
import io.github.cameltransform.internal.warehouse.Warehouses;
import java.util.List;

/** A database in memory in which a project's tables are made, so that the project's own is never changed. */
final class Rehearsal {
    private final Project project;
    private final Workspace workspace;
    private final Sandbox session;
    private final Preparation preparation;

    Rehearsal(Project project, Warehouses warehouses, Workspace workspace) {
        this.project = project;
        this.workspace = workspace;
        this.session = warehouses.inMemory(workspace);
        StoreFormat.create(session);
        this.preparation = new Preparation(project.macros(), session);
    }

    Sandbox session() {
        return session;
    }

    /** Makes the model's table with its columns and no rows. What it reads must have been made. */
    void makeEmpty(Model model) {
        preparation.prepareFor(model, session);
        Query create = new Query().add("create table " + model.name().sql() + " as ");
        if (model.body() instanceof Model.Data data) {
            create.add(Contract.Returned.standIn(
                    model.reading(() -> SourceImport.columnsOf(project.find(data, workspace), workspace))));
            session.inWriteTransaction(() -> model.run(create, session));
        } else if (model.body() instanceof Model.Sql sql) {
            session.inWriteTransaction(() -> {
                model.run(create.add("select * from ").add(sql.select()).add(" limit 0"), session);
                if (model.kind() == Model.Kind.INCREMENTAL) {
                    new IncrementalLoad(model, sql, session).rehearse();
                }
                return model;
            });
        }
    }

    /** As {@link #makeEmpty}, but the columns that a source lists may stand in for a file that cannot be read. */
    void makeEmptyWithOrWithoutData(Model model) {
        try {
            makeEmpty(model);
        } catch (TransformException unread) {
            List<SourceDefinition> source =
                    model.body() instanceof Model.Data data ? List.of(data.source()) : List.of();
            make(
                    model.name(),
                    new OpenSources(List.of())
                            .orStandIns(source).stream()
                                    .findFirst()
                                    .orElseThrow(() -> unread)
                                    .sql());
        }
    }

    /** Makes the model's table with the rows of a first build. */
    void makeWhole(Model model) {
        preparation.prepareFor(model, session);
        long maxRows = workspace.limits().maxRows();
        Query create = new Query().add("create table " + model.name().sql() + " as ");
        if (model.body() instanceof Model.Data data) {
            create.add(model.reading(() -> SourceImport.of(project.find(data, workspace), session, workspace))
                    .select());
        } else if (model.body() instanceof Model.Sql sql) {
            create.add("select * from ").add(sql.select());
        }
        session.inWriteTransaction(() -> model.run(create.add(TableSql.onePast(maxRows)), session));
        model.place()
                .owning(() -> TableSql.requireWithin(
                        maxRows, Tables.count(model.name().sql(), session)));
    }

    /** Makes a table of a SELECT of ours. */
    void make(TableName table, String select) {
        session.inWriteTransaction(() -> session.update("create schema if not exists " + identifier(table.schema())
                + "; create table if not exists " + table.sql() + " as " + select));
    }

    /** Makes an empty table with the columns of its namesake in the project's database. */
    void makeStandIn(TableName table, Sandbox database) {
        make(table, Contract.Returned.standIn(Tables.columns(table.sql(), database)));
    }

    List<SqlType.Field> columnsOf(TableName table) {
        return Contract.Returned.fields(Tables.columns(table.sql(), session));
    }

    /** Makes the macros that no model needed, and gives the errors of any that DuckDB refuses. */
    List<TransformError> settleMacros() {
        return preparation.settleMacros(session);
    }
}
