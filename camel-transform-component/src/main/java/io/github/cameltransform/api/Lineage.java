package io.github.cameltransform.api;

import java.util.List;
import java.util.Map;

/**
 * Which columns of the sources feed each column of a recipe's table, or of a project's models. Not for implementing: later
 * releases may add methods.
 */
public interface Lineage {
    /**
     * For each column, those that its value is computed from, as sorted {@code source.column}. A recipe's columns go by their
     * names, and a project's by {@code schema.model.column}. A column that only filters, joins or groups rows is not listed.
     */
    Map<String, List<String>> columns();

    /** The columns whose lists may hold more than what feeds them, because the SQL does not tell. */
    List<String> approximate();

    String toJson();

    /** A flowchart that also shows the steps or the models on the way. */
    String toMermaid();
}
