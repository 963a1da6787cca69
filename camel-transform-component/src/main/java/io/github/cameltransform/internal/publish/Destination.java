package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.table.SealedTable;
import java.util.Optional;

/** Where a run's outputs go. */
public interface Destination {
    /** Keeps nothing: the table goes to the caller alone. */
    Destination NONE = workspace -> (outputs, record) -> new SealedTable(outputs.all(), record, workspace.detached());

    /** Waits, if need be, until the run may replace what is there. */
    Update begin(Workspace workspace);

    /** One run's change of a destination. Closing it without a commit changes nothing. */
    interface Update extends AutoCloseable {
        /** The table that is there, if deriving the request would give it again. */
        default Optional<Table> upToDate(Request request) {
            return Optional.empty();
        }

        /** Makes the outputs the present version, in one step that nothing fallible follows. */
        Table commit(Outputs outputs, StoredRecord record);

        @Override
        default void close() {}
    }
}
