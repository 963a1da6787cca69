package io.github.cameltransform.internal.format.xlsx;

import java.util.Optional;

/** Which part of a workbook a source reads: by default all of the first sheet. */
public record XlsxOptions(Optional<String> sheet, Optional<Range> range) {
    /** Rows and columns count from 1, and both ends are included. */
    public record Range(int firstRow, int firstColumn, int lastRow, int lastColumn) {}
}
