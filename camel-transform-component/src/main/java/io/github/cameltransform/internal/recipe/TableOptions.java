package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.CsvSpelling;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;

/**
 * How a table is cut into files and spelled, and how a run's rows change its last version.
 *
 * @param deleteWhen a condition over the columns of the table's step
 */
public record TableOptions(
        List<String> partitionBy,
        Optional<CsvSpelling> csv,
        Mode mode,
        Optional<String> newestBy,
        Optional<String> deleteWhen,
        boolean changes,
        int keepChanges,
        int keepBatches) {
    public static final TableOptions DEFAULTS = new TableOptions(
            List.of(), Optional.empty(), Mode.REPLACE, Optional.empty(), Optional.empty(), false, 100, 100_000);

    public static final List<String> MEMBERS = List.of(
            "partition_by", "csv", "mode", "newest_by", "delete_when", "changes", "keep_changes", "keep_batches");

    public enum Mode {
        REPLACE,
        APPEND,
        UPSERT,
        REPLACE_PARTITIONS,
        HISTORY;

        public String id() {
            return Names.key(name());
        }
    }

    /** Whether the last version holds what no later run can derive again. */
    public boolean remembers() {
        return changes || mode != Mode.REPLACE;
    }

    /** Those of a table that goes with this one, such as its rejects. */
    public TableOptions spellingOnly() {
        return new TableOptions(
                List.of(), csv, Mode.REPLACE, Optional.empty(), Optional.empty(), false, keepChanges, keepBatches);
    }

    public static TableOptions read(Member.Members table) {
        return new TableOptions(
                table.list("partition_by", Member::name),
                table.optional("csv").map(CsvSpelling::read),
                table.optional("mode").map(mode -> mode.oneOf(Mode.class)).orElse(Mode.REPLACE),
                table.optional("newest_by").map(Member::name),
                table.optional("delete_when").map(Member::name),
                table.optional("changes").map(Member::flag).orElse(false),
                table.optional("keep_changes").map(TableOptions::positive).orElse(DEFAULTS.keepChanges),
                table.optional("keep_batches").map(TableOptions::positive).orElse(DEFAULTS.keepBatches));
    }

    private static int positive(Member count) {
        if (count.count() == 0) {
            throw count.invalid("is 0, so a message that comes again would not be known. Keep at least 1.");
        }
        return count.count();
    }
}
