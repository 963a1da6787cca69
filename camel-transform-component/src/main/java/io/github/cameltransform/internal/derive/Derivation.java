package io.github.cameltransform.internal.derive;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.check.Checker;
import io.github.cameltransform.internal.plan.BoundPlan;
import io.github.cameltransform.internal.plan.ChainMemory;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.table.Encoder;
import io.github.cameltransform.internal.table.FinishedRows;
import io.github.cameltransform.internal.table.TableFile;
import io.github.cameltransform.internal.table.TableSql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One computation of the table, in one sandbox. */
record Derivation(BoundPlan plan, OpenSources sources, RunOptions options, Sandbox sandbox, Workspace workspace) {
    /** The table is the first of the files. */
    record Result(List<TableFile> files, List<Check.Result> checks, List<String> warnings) {
        TableFile table() {
            return files.get(0);
        }

        List<String> digests() {
            return files.stream().map(TableFile::sha256).toList();
        }
    }

    /** Straight into the run's format where it can, leaving {@code nullable} to whoever counts the NULLs. */
    Result run() {
        if (!plan.checks().isEmpty() || !Encoder.isLossless(plan.contract(), options)) {
            return runByWayOfChecks();
        }
        try {
            Path file = sandbox.file("table");
            long rowCount = computeRows(options.format(), file);
            List<Check.Result> checks = Check.implicitIn(plan.contract().table()).stream()
                    .map(check -> new Check.Result(check, 0))
                    .toList();
            return new Result(
                    List.of(TableFile.of(
                            plan.contract(), options.format(), file, rowCount, Optional.empty(), workspace)),
                    checks,
                    List.of());
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    Result runByWayOfChecks() {
        Path file = sandbox.file("rows");
        FinishedRows rows = new FinishedRows(plan.contract(), file, computeRows(TableFormat.PARQUET, file));
        workspace.enter(Stage.CHECK);
        List<Check> checks = Stream.concat(
                        plan.checks().stream(), Check.implicitIn(plan.contract().table()).stream())
                .toList();
        Checker.Outcome outcome = check(checks, rows);
        workspace.enter(Stage.TRANSFORM);
        try {
            Encoder encoder = new Encoder(options, sandbox, workspace);
            List<TableFile> files = new ArrayList<>(List.of(encoder.encode(outcome.kept())));
            if (outcome.rejected().isPresent()) {
                files.add(encoder.encode(outcome.rejected().get()));
            }
            return new Result(files, outcome.results(), outcome.warnings());
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private Checker.Outcome check(List<Check> checks, FinishedRows rows) {
        try {
            return new Checker(checks, plan.relations(), plan.contract(), sandbox).apply(rows);
        } catch (TransformException e) {
            // A check may read a part of a source that no step has.
            if (e.error().code() == ErrorCode.RUN_EXECUTION_FAILED) {
                sources.requireIntact(sandbox);
            }
            throw e;
        }
    }

    private long computeRows(TableFormat format, Path file) {
        chainMemory().requireWithinLimit();
        long maxRows = options.limits().maxRows();
        Query query = new TableSql(plan.contract()).derive(plan.relations(), options.limits(), format, file);
        try {
            long rowCount = sandbox.copy(query.text());
            return TableSql.requireWithin(maxRows, rowCount);
        } catch (DuckDbException e) {
            throw explain(e, query).exception();
        }
    }

    private TransformError explain(DuckDbException failure, Query query) {
        if (failure.isExhaustion()) {
            TransformError error = failure.toError(plan.lastStep()
                    .select()
                    .snippet()
                    .step()
                    .map(id -> "the query that ends in step " + id)
                    .orElse("the query"));
            return failure.isOutOfMemory() ? chainMemory().explain(error) : error;
        }
        sources.requireIntact(sandbox);
        return new TableSql(plan.contract())
                .explain(failure, plan.lastStep().select().snippet())
                .or(() -> query.locate(failure))
                .orElseGet(() -> new FailingStep(plan, sandbox).blame(failure));
    }

    private ChainMemory chainMemory() {
        return ChainMemory.of(plan, options.limits().memoryBytes());
    }
}
