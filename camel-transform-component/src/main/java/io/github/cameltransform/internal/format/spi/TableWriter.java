package io.github.cameltransform.internal.format.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the engine knows of a format in which it writes tables. DuckDB's COPY writes the rows. */
public interface TableWriter {
    /** What COPY is given for each row. */
    enum Cells {
        TYPED,
        TEXT,
        SPREADSHEET_SAFE_TEXT,
        JSON_OBJECT
    }

    Cells cells(boolean spreadsheetSafe);

    default char decimalSeparator() {
        return '.';
    }

    /** The most characters that a cell holds. */
    default int longestText() {
        return Integer.MAX_VALUE;
    }

    default Charset charset() {
        return UTF_8;
    }

    String copyOptions(ArrayNode units);

    /** Whether COPY's file is the table, and gives the rows back exactly. If not, they are kept as Parquet too. */
    boolean isLossless(List<? extends Column> columns, boolean spreadsheetSafe);

    /** Makes the table's file of COPY's, for a format that DuckDB cannot write and that is therefore not lossless. */
    default Path finish(
            Path copied,
            String table,
            List<? extends Column> columns,
            long rowCount,
            Sandbox sandbox,
            Workspace workspace)
            throws IOException {
        return copied;
    }

    /** Counts what COPY's file holds. */
    void count(Path copied, ColumnCounts counts, Sandbox sandbox, Workspace workspace) throws IOException;

    /** The rows of COPY's file, if that is text. A null cell is NULL. */
    Stream<List<@Nullable String>> readBack(InputStream copied);
}
