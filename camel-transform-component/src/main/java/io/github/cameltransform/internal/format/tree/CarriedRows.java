package io.github.cameltransform.internal.format.tree;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of a document columns from the records that enclose them. The reader adds rows as to any sink, calls {@link #set}
 * where it meets a carried value, and {@link #endRecord} where an enclosing record ends, the document itself included.
 *
 * <p>A row passes at once if its values came before it. Otherwise it waits until they come, or until their record ends without
 * them, which makes them NULL. Rows keep their order.
 */
public final class CarriedRows implements RowSink, AutoCloseable {
    /**
     * A carried column.
     *
     * @param depth of the enclosing record that has one value for all the rows in it; the outermost is the least
     */
    public record Column(String name, int depth) {}

    private final List<Column> columns;
    private final String option;
    private final RowSink sink;
    private final SourceErrors errors;
    private final Set<String> keys;
    /** The innermost first, since its records end first. */
    private final List<Level> levels = new ArrayList<>();

    private final Level[] levelOfColumn;
    private final @Nullable Cell[] values;
    private final boolean[] isSet;
    private final int[] places;
    private final List<@Nullable Cell> row = new ArrayList<>();
    private int width;

    /** The option, such as {@code json.carry}, is for messages. */
    public CarriedRows(List<Column> columns, String option, RowSink sink, SourceErrors errors, Workspace workspace) {
        this.columns = List.copyOf(columns);
        this.option = option;
        this.sink = sink;
        this.errors = errors;
        keys = Names.keys(columns.stream().map(Column::name).toList());
        values = new Cell[columns.size()];
        isSet = new boolean[columns.size()];
        places = new int[columns.size()];
        levelOfColumn = new Level[columns.size()];
        Consumer<List<@Nullable Cell>> next = this::pass;
        for (int depth : columns.stream().map(Column::depth).distinct().sorted().toList()) {
            Level level = new Level(depth, new RowSpool(workspace), next);
            levels.add(0, level);
            next = level::add;
        }
    }

    @Override
    public int column(String name) {
        if (!keys.isEmpty() && keys.contains(Names.key(name))) {
            throw errors.error("has a column " + name + " in its rows, and " + option
                            + " adds another of that name. Give the" + " carried one another name there, such as "
                            + Names.unused("parent_" + name, keys) + ".")
                    .withColumn(name)
                    .exception();
        }
        declare();
        return sink.column(name);
    }

    // Not at the start: a document without rows or names has no columns.
    private void declare() {
        if (width == 0) {
            for (int i = 0; i < places.length; i++) {
                places[i] = sink.trailingColumn(columns.get(i).name());
                width = Math.max(width, places[i] + 1);
            }
        }
    }

    @Override
    public boolean tracksRows() {
        return sink.tracksRows();
    }

    @Override
    public boolean rejects() {
        return sink.rejects();
    }

    @Override
    public void reject(List<@Nullable Cell> own, InputRow input, RowFault fault, String message) {
        sink.reject(own, input, fault, message);
    }

    @Override
    public void add(List<@Nullable Cell> own, InputRow input) {
        if (levels.isEmpty()) {
            sink.add(own, input);
            return;
        }
        declare();
        row.clear();
        for (int i = 0; i < Math.max(width, own.size()); i++) {
            row.add(i < own.size() ? own.get(i) : null);
        }
        if (sink.tracksRows()) {
            // They wait with the row, as its last two cells.
            String text = input.text();
            row.add(new Cell(Cell.Kind.NUMBER, Long.toString(input.line())));
            row.add(text == null ? null : new Cell(Cell.Kind.STRING, text));
        }
        levels.get(0).add(row);
    }

    private void pass(List<@Nullable Cell> whole) {
        if (!sink.tracksRows()) {
            sink.add(whole, InputRow.UNTRACKED);
            return;
        }
        int size = whole.size() - 2;
        Cell text = whole.get(size + 1);
        sink.add(
                whole.subList(0, size),
                InputRow.of(
                        Long.parseLong(Objects.requireNonNull(whole.get(size)).text()),
                        text == null ? null : text.text()));
    }

    /** Whether the column, by its place in the list, has its value for the current record. */
    public boolean isSet(int column) {
        return isSet[column];
    }

    /** At most once for each column and record. */
    public void set(int column, @Nullable Cell value) {
        if (isSet[column]) {
            throw new IllegalStateException(columns.get(column).name() + " is set twice in one record");
        }
        values[column] = value;
        isSet[column] = true;
        Level level = levelOfColumn[column];
        if (--level.unset == 0) {
            level.release();
        }
    }

    /** Ends the current record at this depth, and any inside it. It is cheap where nothing is carried from there. */
    public void endRecord(int depth) {
        for (int i = 0; i < levels.size() && levels.get(i).depth >= depth; i++) {
            levels.get(i).end();
        }
    }

    /** Drops rows that still wait, as they do after a failure. */
    @Override
    public void close() {
        levels.forEach(level -> level.waiting.close());
    }

    /** The columns that come from one depth, and the rows that wait for them. */
    private final class Level {
        private final int depth;
        private final int[] members;
        private final RowSpool waiting;
        private final Consumer<List<@Nullable Cell>> next;
        private int unset;

        Level(int depth, RowSpool waiting, Consumer<List<@Nullable Cell>> next) {
            this.depth = depth;
            this.waiting = waiting;
            this.next = next;
            members = IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).depth() == depth)
                    .toArray();
            unset = members.length;
            for (int member : members) {
                levelOfColumn[member] = this;
            }
        }

        void add(List<@Nullable Cell> row) {
            if (unset == 0) {
                pass(row);
            } else {
                waiting.add(row);
            }
        }

        void release() {
            waiting.drain(this::pass);
        }

        void end() {
            release();
            for (int member : members) {
                values[member] = null;
                isSet[member] = false;
            }
            unset = members.length;
        }

        private void pass(List<@Nullable Cell> row) {
            for (int member : members) {
                row.set(places[member], values[member]);
            }
            next.accept(row);
        }
    }
}
