package io.github.cameltransform.internal.run;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sandbox.ScratchSpace;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Sha256;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.Derived;
import io.github.cameltransform.internal.table.NullCounts;
import io.github.cameltransform.internal.table.SealedBytes;
import io.github.cameltransform.internal.table.TableSql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Computes the table: twice side by side, in sandboxes that share nothing, when the run is verified. */
final class Deriver {
    private final List<Relation> relations;
    private final Relation.Step lastStep;
    private final Contract contract;
    private final TableSql sql;
    private final RunOptions options;
    private final Workspace workspace;

    private record Written(Path file, long rowCount, String sha256) {}

    Deriver(List<Relation> relations, Contract contract, RunOptions options, Workspace workspace) {
        this.relations = relations;
        this.lastStep = (Relation.Step) relations.get(relations.size() - 1);
        this.contract = contract;
        this.sql = new TableSql(contract);
        this.options = options;
        this.workspace = workspace;
    }

    Derived derive(Sandbox sandbox, OpenSources sources) {
        Optional<Workspace.Task<Written>> second = options.verify()
                ? Optional.of(workspace.fork(() -> write(workspace.openSandbox(sources.readableFiles()), sources)))
                : Optional.empty();
        try {
            Written first = write(sandbox, sources);
            List<Long> nullCounts = NullCounts.of(
                    first.file(), options.format(), contract.columns().size(), sandbox, workspace);
            if (second.isPresent()) {
                requireSame(first, second.get().result());
            }
            workspace.enforceCeilings();
            workspace.checkpoint();
            return new Derived(
                    contract,
                    options.format(),
                    SealedBytes.seal(first.file()),
                    first.sha256(),
                    first.rowCount(),
                    nullCounts);
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private Written write(Sandbox sandbox, OpenSources sources) {
        long maxRows = options.limits().maxRows();
        Path file = sandbox.file("table");
        Query query = sql.derive(relations, maxRows, options.format(), file);
        try {
            long rowCount = Long.parseLong(query.runIn(sandbox).get(0).get(0));
            if (rowCount > maxRows) {
                throw ErrorCode.TRANSFORM_LIMIT_EXCEEDED
                        .error("the table has more than " + maxRows
                                + " rows. Raise maxRows (--max-rows), or filter the rows.")
                        .exception();
            }
            try (InputStream bytes = workspace.watched(Files.newInputStream(file))) {
                return new Written(file, rowCount, Sha256.of(bytes));
            }
        } catch (DuckDbException e) {
            sources.rejectIfCause(e);
            throw explain(e, query, sandbox).exception();
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    private TransformError explain(DuckDbException failure, Query query, Sandbox sandbox) {
        if (failure.isExhaustion()) {
            return failure.toError("the query that ends in step " + lastStep.name());
        }
        return sql.explain(failure, lastStep.select().snippet())
                .or(() -> query.locate(failure))
                .orElseGet(() -> new FailingStep(relations, sandbox, failure)
                        .before(lastStep)
                        .select()
                        .snippet()
                        .failed(failure));
    }

    private void requireSame(Written first, Written second) {
        if (!first.sha256().equals(second.sha256())) {
            String cure = options.limits().threads() > 1
                    ? "With threads above 1, float sums and other results that depend on row order can differ. Set threads to 1, or sum decimals."
                    : "A step's result depends on row order. Give aggregates such as string_agg and first an ORDER BY, and sum decimals.";
            throw ErrorCode.TRANSFORM_REPLAY_MISMATCH
                    .error("two derivations of the table gave different bytes, with " + first.rowCount() + " and "
                            + second.rowCount() + " rows. " + cure)
                    .exception();
        }
    }
}
