package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.KeyedRows;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes rows of objects, or of arrays whose names are stated or come first. */
final class JsonRows {
    /** Past these, a table that is nearly all NULL takes DuckDB gigabytes, and its keys are surely data. */
    private static final int MOST_SPARSE_COLUMNS = 8_192;

    private static final long MOST_SPARSE_CELLS = 10_000_000;

    private final RowSink sink;
    private final KeyedRows keyed;
    private final List<String> statedNames;
    private final List<String> warnings = new ArrayList<>();
    private List<String> names = List.of();
    private int[] places = {};
    private int width;
    private long objects;
    private long members;
    private long arrays;
    private long shortArrays;

    JsonRows(List<String> statedNames, RowSink sink, SourceErrors errors) {
        this.statedNames = statedNames;
        this.sink = sink;
        this.keyed = new KeyedRows(sink, errors);
    }

    /** Takes the value that the input stands at. */
    void add(JsonInput input) throws IOException {
        input.startRow();
        InputRow origin = sink.tracksRows() ? input.track() : InputRow.UNTRACKED;
        if (input.token() == JsonToken.START_OBJECT && arrays == 0) {
            object(input, origin);
        } else if (input.token() == JsonToken.START_ARRAY && objects == 0) {
            array(input, origin);
        } else if (sink.rejects() && input.isWholeLine()) {
            input.skip();
            // A string is read only when it is asked for.
            input.text();
            sink.reject(
                    List.of(),
                    origin,
                    RowFault.SYNTAX,
                    "The line is not a JSON " + (arrays > 0 ? "array." : "object."));
        } else {
            throw new Misfit(input.line(), "a row is not an " + (arrays > 0 ? "array" : "object") + ".");
        }
        input.untrack();
    }

    long count() {
        return objects + arrays;
    }

    /** Once the rows have ended. */
    List<String> finish() {
        if (!statedNames.isEmpty() && arrays == 0) {
            name(statedNames);
        }
        if (shortArrays > 0) {
            warnings.add(Names.counted(shortArrays, "row") + " had fewer than " + names.size()
                    + " values; the last columns are NULL there");
        }
        return warnings;
    }

    private void object(JsonInput input, InputRow origin) throws IOException {
        if (!statedNames.isEmpty()) {
            throw input.invalid(
                    "a row is an object, whose keys name its columns. Leave json.names out: it is for arrays.");
        }
        LongSupplier line = input::line;
        int place = 0;
        for (String key = input.nextKey(place); key != null; key = input.nextKey(++place)) {
            keyed.name(key, line);
            input.next();
            keyed.value(input.cell(), line);
        }
        members += place;
        keyed.endRow(origin);
        long cells = ++objects * keyed.width();
        if (keyed.width() > MOST_SPARSE_COLUMNS && cells > MOST_SPARSE_CELLS && cells > 10 * members) {
            throw input.invalid(
                    "its rows have more than " + MOST_SPARSE_COLUMNS + " different keys, and each has few of them."
                            + " If the keys are data, make them the values of one column.");
        }
    }

    private void array(JsonInput input, InputRow origin) throws IOException {
        long line = input.line();
        boolean isFirstItem = input.isFirstItem();
        List<@Nullable Cell> cells = new ArrayList<>();
        while (input.next() != JsonToken.END_ARRAY) {
            if (input.token().isStructStart() && arrays == 0 && statedNames.isEmpty() && cells.isEmpty()) {
                throw new Misfit(line, "a row is not an object, nor an array of names.");
            }
            if (cells.size() == Line.MAX_CELLS) {
                throw new Misfit(line, "a row has more than " + Line.MAX_CELLS + " values.");
            }
            cells.add(input.storableCell());
        }
        if (arrays++ == 0) {
            name(statedNames.isEmpty() ? header(cells, input) : statedNames);
            if (statedNames.isEmpty()) {
                return;
            }
        } else if (isFirstItem && statedNames.isEmpty() && isHeaderAgain(cells)) {
            name(namesIn(cells));
            return;
        }
        if (cells.size() > names.size() && sink.rejects()) {
            sink.reject(
                    List.of(),
                    origin,
                    RowFault.CELL_COUNT,
                    "The row has " + cells.size() + " values, but must have " + names.size() + ".");
            return;
        } else if (cells.size() > names.size()) {
            throw input.invalid(
                    "a row has " + cells.size() + " values, but there are " + Names.counted(names.size(), "name") + ". "
                            + (statedNames.isEmpty()
                                    ? "Mend the row or the first one, which holds the names."
                                    : "Give json.names one for each value."));
        }
        shortArrays += cells.size() < names.size() ? 1 : 0;
        @Nullable Cell[] row = new Cell[width];
        for (int i = 0; i < cells.size(); i++) {
            row[places[i]] = cells.get(i);
        }
        sink.add(Arrays.asList(row), origin);
    }

    private List<String> header(List<@Nullable Cell> cells, JsonInput input) {
        String cure = "If it is data, name the columns in json.names, as in "
                + numbered(Math.max(1, Math.min(cells.size(), 60))) + ".";
        long strings = cells.stream()
                .filter(cell -> cell != null && cell.kind() == Cell.Kind.STRING)
                .count();
        long numbers = cells.stream()
                .filter(cell -> cell != null && cell.kind() == Cell.Kind.NUMBER)
                .count();
        List<String> found = namesIn(cells);
        if (strings == 0 || strings + numbers < cells.size() || !found.stream().allMatch(Texts::isStorable)) {
            throw input.invalid("the first row is an array, but not of names. " + cure);
        }
        for (String name : Names.repeated(found)) {
            throw input.invalid("two columns are named " + name + " in the first row. Rename one. " + cure);
        }
        if (numbers > 0) {
            warnings.add("the first row names the columns, though it holds numbers. If it is data, state json.names");
        }
        return found;
    }

    // Under a wildcard, and in NDJSON, each table may start with the names.
    private boolean isHeaderAgain(List<@Nullable Cell> cells) {
        return cells.size() == names.size() && Names.keys(namesIn(cells)).equals(Names.keys(names));
    }

    private void name(List<String> columns) {
        names = columns;
        places = columns.stream().mapToInt(sink::column).toArray();
        width = IntStream.of(places).max().orElseThrow() + 1;
    }

    private static List<String> namesIn(List<@Nullable Cell> cells) {
        List<String> found = new ArrayList<>();
        for (Cell cell : cells) {
            found.add(cell == null || cell.text().isEmpty() ? "column" + found.size() : cell.text());
        }
        return found;
    }

    static List<String> numbered(int count) {
        return namesIn(Collections.nCopies(count, null));
    }
}
