package io.github.cameltransform.internal.source.stage;

import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of text on their way to DuckDB. A few stay in memory and are granted as JSON, so that a warm sandbox can read them.
 * More go to a {@link StagedFile}. Only the rows decide which, because the two may be joined in another order.
 * A row may be shorter than a later one, so columns can be discovered while the rows stream by.
 */
final class StagedRows implements RowSink, AutoCloseable {
    /** About here, DuckDB's reader makes up for the opening of a sandbox. */
    private static final int MOST_CHARACTERS_HELD = 256 << 10;

    private final String name;
    private final TextColumns columns;
    private final Workspace workspace;
    private final List<List<@Nullable String>> held = new ArrayList<>();
    private @Nullable StagedFile file;
    private long characters;
    private String page = "0";
    private int width;

    /** The name is unlike any other in its run, and the same in the next. */
    StagedRows(String name, TextColumns columns, Workspace workspace) {
        this.name = name;
        this.columns = columns;
        this.workspace = workspace;
    }

    /** The rows that follow are from this page of a collection. */
    void startPage(int ordinal) {
        page = Integer.toString(ordinal);
    }

    @Override
    public int column(String name) {
        int place = columns.column(name);
        width = Math.max(width, place + 1);
        return place;
    }

    @Override
    public int trailingColumn(String name) {
        columns.trailingColumn(name);
        return column(name);
    }

    @Override
    public void add(List<@Nullable Cell> row) {
        workspace.checkpoint();
        columns.add(row);
        // The page comes first, which also keeps a row of one NULL from being a blank line.
        List<@Nullable String> line = new ArrayList<>(width + 1);
        line.add(page);
        for (int i = 0; i < width; i++) {
            Cell cell = i < row.size() ? row.get(i) : null;
            line.add(cell == null ? null : cell.text());
            characters += cell == null ? 0 : cell.text().length();
        }
        characters += width + 1;
        if (file != null) {
            file.add(line);
            return;
        }
        held.add(line);
        if (characters > MOST_CHARACTERS_HELD) {
            file = new StagedFile(workspace.newFile("rows"));
            held.forEach(file::add);
            held.clear();
        }
    }

    /** Once they are all there. They are read as {@code page, c0, c1, …}. */
    TextCells cells() {
        IntFunction<String> cell = file == null ? i -> "line[" + (i + 1) + "]" : i -> "c" + i;
        String select = IntStream.range(0, width)
                .mapToObj(i -> ", " + cell.apply(i + 1) + " as c" + i)
                .collect(joining("", "select " + cell.apply(0) + "::bigint as page", " from "));
        return file == null
                ? new TextCells(
                        select + "(select unnest(" + FileAccess.readText(name) + "::json::varchar[][]) as line)",
                        FileAccess.of(name, Json.text(held)))
                : new TextCells(select + file.scan(width + 1), FileAccess.of(file.path()));
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
