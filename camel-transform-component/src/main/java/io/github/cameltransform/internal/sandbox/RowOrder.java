package io.github.cameltransform.internal.sandbox;

/** Whether DuckDB may reorder joins. */
public enum RowOrder {
    ANY,
    /** A filter leaves rows in their order. Otherwise DuckDB may turn an IN into a join, and scan its other side. */
    KEPT
}
