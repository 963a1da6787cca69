package io.github.cameltransform.api;

import java.util.List;

/**
 * A table as its recipe declares it, before any run.
 *
 * @param partitionBy empty for a table that is one file
 */
public record TableOutline(String name, List<String> partitionBy) {
    public TableOutline {
        partitionBy = List.copyOf(partitionBy);
    }
}
