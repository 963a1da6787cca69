package io.github.cameltransform.internal.format.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Tests the cells of a file that DuckDB is to read directly, without making an object of each. */
public interface RowScreen {
    /** What must hold for the cells at one place in the rows, unless they are NULL. */
    record CellTest(int place, Predicate<CharSequence> test) {}

    /**
     * The rows that passed.
     *
     * @param select gives their cells in the columns {@code c0, c1, …}, and their {@code line} if that was asked for
     */
    record Copy(Path file, String select, long rows) {}

    /** The number of rows, if DuckDB reads the file as we do and all pass; if numbered, each on the line after the last. */
    OptionalLong countIfAllPass(List<CellTest> tests, boolean numbered) throws IOException;

    /** As {@link RowFormat.DirectRead#select}, with the {@code line} of a file that has passed as numbered. */
    String selectNumbered(Path file);

    /**
     * Copies the rows that pass, and gives the others to the sink. Nothing, if DuckDB would misread the copy.
     *
     * @param isSpoiled whether the sink has kept a row, which the copy then lacks
     */
    Optional<Copy> copyPassing(List<CellTest> tests, boolean numbered, RowSink others, BooleanSupplier isSpoiled)
            throws IOException;
}
