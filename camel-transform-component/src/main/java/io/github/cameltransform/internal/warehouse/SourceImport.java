package io.github.cameltransform.internal.warehouse;

import static io.github.cameltransform.internal.support.Quote.literal;

import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.source.locate.Sources;
import io.github.cameltransform.internal.source.stage.OpenSources;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.ParquetScan;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.table.Contract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * Brings a source to where a database can read it. The files that a database may touch cannot change once it is open, so the source is read
 * in a sandbox of its own, into a Parquet file that is then moved over.
 *
 * @param select reads the rows in the session, in their order
 */
public record SourceImport(String select, List<String> warnings) {

    public static SourceImport of(Sources found, Sandbox session, Workspace workspace) {
        return found.whileUnchanged(() -> {
            OpenSources sources = open(found, workspace);
            Relation.Source source = sources.relations().get(0);
            try (Sandbox sandbox = workspace.sandboxes().open(sources.fileAccess())) {
                Path written = sandbox.file("rows");
                try {
                    sandbox.query("copy (" + source.sql() + ") to " + literal(written) + " (format parquet)");
                } catch (DuckDbException e) {
                    sources.requireIntact(sandbox);
                    throw e.toError("reading source " + source.name()).exception();
                }
                Path moved = Files.move(written, session.file("imported"), StandardCopyOption.REPLACE_EXISTING);
                return new SourceImport("select * from " + ParquetScan.of(moved), sources.warnings());
            } catch (IOException e) {
                throw ScratchSpace.unavailable(e);
            }
        });
    }

    /** The source's columns, for which its types are inferred but no row is copied. */
    public static List<Contract.Returned> columnsOf(Sources found, Workspace workspace) {
        OpenSources sources = open(found, workspace);
        try (Sandbox sandbox = workspace.sandboxes().open(sources.fileAccess())) {
            return Tables.columns("(" + sources.relations().get(0).sql() + ")", sandbox);
        }
    }

    private static OpenSources open(Sources found, Workspace workspace) {
        return Problems.strictly(problems -> found.open(workspace, problems).confirmed(problems));
    }
}
