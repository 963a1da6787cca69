package io.github.cameltransform.api;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A finished table, backed by its sealed bytes. Any thread can read it, any number of times, for as long as it is held,
 * also after its engine is closed. Iterating gives one ordered, unmodifiable map per row, in constant memory;
 * {@link ColumnType} lists the classes of the values. Not for implementing: later releases may add methods.
 */
public interface Table extends Iterable<Map<String, @Nullable Object>> {
    String name();

    List<Column> columns();

    long rowCount();

    TableFormat format();

    /** The number of bytes. */
    long size();

    /** The SHA-256 of the bytes, in lower-case hexadecimal. */
    String sha256();

    RunRecord runRecord();

    /**
     * The rows that checks kept out, in the same format, with a last column that names the check. Present, even if empty,
     * whenever the recipe has a check that rejects.
     */
    Optional<Table> rejects();

    /** The bytes, from the start. The stream holds nothing that needs closing. */
    InputStream openStream();
}
