package io.github.cameltransform.internal.derive;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.check.Checker;
import io.github.cameltransform.internal.io.ScratchSpace;
import io.github.cameltransform.internal.plan.BoundPlan;
import io.github.cameltransform.internal.plan.ChainMemory;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.table.Encoder;
import io.github.cameltransform.internal.table.FinishedRows;
import io.github.cameltransform.internal.table.TableFile;
import io.github.cameltransform.internal.table.TableSql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One computation of the table, in one sandbox. */
final class Derivation {
    private final BoundPlan bound;
    private final TableSql sql;
    private final RunOptions options;
    private final Sandbox sandbox;
    private final Workspace workspace;

    record Result(TableFile table, Optional<TableFile> rejects, List<Check.Result> checks, List<String> warnings) {
        boolean hasBytesOf(Result other) {
            return table.sha256().equals(other.table.sha256())
                    && rejects.map(TableFile::sha256).equals(other.rejects.map(TableFile::sha256));
        }
    }

    Derivation(BoundPlan bound, RunOptions options, Sandbox sandbox, Workspace workspace) {
        this.bound = bound;
        this.sql = new TableSql(bound.contract());
        this.options = options;
        this.sandbox = sandbox;
        this.workspace = workspace;
    }

    /** Straight into the run's format where it can, leaving {@code nullable} to whoever counts the NULLs. */
    Result run() {
        if (!bound.checks().isEmpty() || !Encoder.isLossless(bound.contract(), options)) {
            return runByWayOfChecks();
        }
        try {
            Path file = sandbox.file("table");
            long rowCount = computeRows(options.format(), file);
            List<Check.Result> checks = Check.implicitIn(bound.contract().table()).stream()
                    .map(check -> new Check.Result(check, 0))
                    .toList();
            return new Result(
                    TableFile.of(bound.contract(), options.format(), file, rowCount, Optional.empty(), workspace),
                    Optional.empty(),
                    checks,
                    List.of());
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    Result runByWayOfChecks() {
        Path file = sandbox.file("rows");
        FinishedRows rows = new FinishedRows(bound.contract(), file, computeRows(TableFormat.PARQUET, file));
        workspace.enter(Stage.CHECK);
        List<Check> checks = Stream.concat(
                        bound.checks().stream(),
                        Check.implicitIn(bound.contract().table()).stream())
                .toList();
        Checker.Outcome outcome = check(checks, rows);
        workspace.enter(Stage.TRANSFORM);
        try {
            Encoder encoder = new Encoder(options, sandbox, workspace);
            Optional<TableFile> rejects = outcome.rejected().isPresent()
                    ? Optional.of(encoder.encode(outcome.rejected().get()))
                    : Optional.empty();
            return new Result(encoder.encode(outcome.kept()), rejects, outcome.results(), outcome.warnings());
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private Checker.Outcome check(List<Check> checks, FinishedRows rows) {
        try {
            return new Checker(checks, bound.relations(), bound.contract(), sandbox).apply(rows);
        } catch (TransformException e) {
            // A check may read a part of a source that no step has.
            if (e.error().code() == ErrorCode.RUN_EXECUTION_FAILED) {
                bound.sources().requireIntact(sandbox);
            }
            throw e;
        }
    }

    private long computeRows(TableFormat format, Path file) {
        chainMemory().requireWithinLimit();
        long maxRows = options.limits().maxRows();
        Query query = sql.derive(bound.relations(), options.limits(), format, file);
        try {
            long rowCount = sandbox.copy(query.text());
            return TableSql.requireWithin(maxRows, rowCount);
        } catch (DuckDbException e) {
            throw explain(e, query).exception();
        }
    }

    private TransformError explain(DuckDbException failure, Query query) {
        if (failure.isExhaustion()) {
            TransformError error = failure.toError(bound.lastStep()
                    .select()
                    .snippet()
                    .step()
                    .map(id -> "the query that ends in step " + id)
                    .orElse("the query"));
            return failure.isOutOfMemory() ? chainMemory().explain(error) : error;
        }
        bound.sources().requireIntact(sandbox);
        return sql.explain(failure, bound.lastStep().select().snippet())
                .or(() -> query.locate(failure))
                .orElseGet(() -> new FailingStep(bound, sandbox).blame(failure));
    }

    private ChainMemory chainMemory() {
        return ChainMemory.of(bound, options.limits().memoryBytes());
    }
}
