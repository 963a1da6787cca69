package io.github.cameltransform.internal.format.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A format whose files state their columns and types, and which DuckDB reads where they lie. */
public non-sealed interface SchemaFormat extends SourceFormat {
    SchemaFile describe(SourceFile file) throws IOException;

    /** Files with equal fields, as one relation; its virtual column {@code file_index} says which. */
    String scan(List<Path> files);
}
