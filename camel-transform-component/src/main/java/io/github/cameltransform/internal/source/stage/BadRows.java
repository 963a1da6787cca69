package io.github.cameltransform.internal.source.stage;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a source rejects. Their problems are staged as rows are, so any number of them fits the heap. */
final class BadRows implements AutoCloseable {
    private static final List<String> COLUMNS = List.of("page", "line", "column", "value", "problem", "message", "row");

    /** One thing that is wrong with a row. */
    record Problem(
            RowFault fault,
            @Nullable String column,
            @Nullable String value,
            String message) {}

    private final StagedRows problems;
    private @Nullable String page;
    private long count;

    BadRows(SourceDefinition source, Workspace workspace) {
        problems = StagedRows.ofText("problems of " + source.name(), source, workspace);
        COLUMNS.forEach(problems::column);
    }

    /** The rows that follow are from the page of a collection that has this id. */
    void startPage(String id) {
        page = id;
    }

    void add(long line, String row, List<Problem> found) {
        count++;
        for (Problem problem : found) {
            List<@Nullable Cell> cells = new ArrayList<>();
            for (String text : Arrays.<@Nullable String>asList(
                    page,
                    Long.toString(line),
                    problem.column(),
                    problem.value(),
                    problem.fault().id(),
                    problem.message(),
                    row)) {
                cells.add(text == null ? null : new Cell(Cell.Kind.STRING, text));
            }
            problems.add(cells);
        }
    }

    /** Once it is closed, with the number of the rows that were not rejected. */
    RowTally tally(long kept) {
        if (count == 0) {
            return RowTally.of(kept);
        }
        TextCells cells = problems.cells();
        return new RowTally(
                kept,
                count,
                "select c0, c1::bigint, c2, c3, c4, c5, c6 from (" + cells.select() + ")",
                cells.fileAccess());
    }

    @Override
    public void close() {
        problems.close();
    }
}
