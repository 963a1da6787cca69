package io.github.cameltransform.api;

import java.util.Optional;

/** A column as the recipe declares it. Not for implementing: later releases may add methods. */
public interface Column {
    String name();

    ColumnType type();

    boolean nullable();

    Optional<String> description();

    Optional<String> unit();
}
