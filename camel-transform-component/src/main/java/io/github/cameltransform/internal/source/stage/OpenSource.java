package io.github.cameltransform.internal.source.stage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.spi.SchemaFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source that is ready for DuckDB.
 *
 * @param shape equal for two readings of a source only if their columns have the same names and types
 * @param undecided as in {@link Relation.Source}
 * @param schemaFiles those whose damage would show only in a query
 * @param pendingScan for a large file that is to be read where it lies, unless a scan finds that DuckDB would misread it
 */
public record OpenSource(
        SourceDefinition definition,
        String sql,
        String shape,
        List<SqlType.Field> undecided,
        FileAccess fileAccess,
        ObjectNode dialect,
        List<String> warnings,
        List<SchemaFile> schemaFiles,
        Optional<PendingScan> pendingScan) {

    /** Finds out, once, whether DuckDB reads the file as we do; if not, our reader rewrites it. */
    public static final class PendingScan {
        private final Supplier<Boolean> scan;
        private final Supplier<OpenSource> rewritten;
        private @Nullable Boolean isFaithful;

        public PendingScan(Supplier<Boolean> scan, Supplier<OpenSource> rewritten) {
            this.scan = scan;
            this.rewritten = rewritten;
        }

        private synchronized boolean isFaithful() {
            if (isFaithful == null) {
                isFaithful = scan.get();
            }
            return isFaithful;
        }
    }

    Relation.Source relation() {
        return new Relation.Source(
                definition.name(),
                sql,
                undecided,
                schemaFiles.isEmpty() ? Relation.Scan.SHARED : Relation.Scan.FOR_EACH_READER);
    }

    /** Scans the file, if that is still to do. */
    boolean needsRewriting() {
        return pendingScan.filter(pending -> !pending.isFaithful()).isPresent();
    }

    OpenSource confirmed() {
        return needsRewriting() ? pendingScan.orElseThrow().rewritten.get() : this;
    }
}
