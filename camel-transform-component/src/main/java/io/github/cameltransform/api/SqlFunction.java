package io.github.cameltransform.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function that SQL can call by name. An engine takes those given to its builder and those that
 * {@link java.util.ServiceLoader} finds; the component adds those in Camel's registry. Several threads may call it at once.
 */
public interface SqlFunction {

    /** Letters, digits and _, and not the name of one of DuckDB's own. */
    String name();

    /** A decimal has ten digits after the point, and JSON is text to SQL. */
    List<ColumnType> parameterTypes();

    ColumnType returnType();

    /** Whether the same arguments always give the same result. Only then may a recipe call it. */
    boolean deterministic();

    /** Change it when the results change, so that tables are rebuilt. */
    default String version() {
        return "";
    }

    /** Values have the Java classes of their {@link ColumnType}, and null is NULL. An exception fails the query. */
    @Nullable
    Object apply(List<@Nullable Object> arguments);
}
