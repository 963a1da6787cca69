package io.github.cameltransform.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The next changes of a table for one subscriber, in order. Not for implementing: later releases may add methods. */
public interface ChangeBatch {

    /** Each has the table's columns, and {@code _op}: {@code upsert} or {@code delete}. */
    List<Map<String, @Nullable Object>> rows();

    /** Moves the subscriber's durable position past these rows. Until then they are given again. */
    void acknowledge();
}
