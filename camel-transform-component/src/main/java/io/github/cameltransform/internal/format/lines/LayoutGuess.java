package io.github.cameltransform.internal.format.lines;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Stream;

/** Writes down where a table was found, as the options that CSV and xlsx share. What the reader finds by itself is left to it. */
public final class LayoutGuess {
    private LayoutGuess() {}

    /** Adds the options and notes for the table's start, header and end.
     *
     *
     * @param options those stated so far, to which the guesses are added
     * @param usualStart the line at which the reader starts unless it is told
     * @return the number of columns
     */
    public static int addTo(
            ObjectNode options, List<String> notes, FoundTable table, OtherLines others, long usualStart, String member)
            throws IOException {
        boolean isHeaderStated =
                Stream.of("header", "header_rows", "names", "only").anyMatch(options::has);
        int statedOptions = options.size();
        List<String> leftOut = new ArrayList<>();
        others.addTo(options, leftOut);
        List<Line> header = table.header();
        List<String> names = names(table, isHeaderStated);
        if (others.leavesOutHeader(options) && !isHeaderStated) {
            names.forEach(options.put("header", false).putArray("names")::add);
            options.put("skip", table.firstRow() - 1);
        } else if (header.isEmpty()
                && !isHeaderStated
                && others.namesInComment().size() == names.size()) {
            distinct(others.namesInComment(), names.size())
                    .forEach(options.put("header", false).putArray("names")::add);
            notes.add("The names are those in the comment above the first row.");
        } else if (header.isEmpty() && !isHeaderStated) {
            options.put("header", false);
            notes.add(
                    "The first row looks like data, so the columns are numbered. If it is the header, run init with --set "
                            + member + ".header=true.");
        } else if (!header.isEmpty()) {
            if (header.size() > 1 && !isHeaderStated) {
                options.put("header_rows", header.size());
                notes.add("Lines " + table.firstLine() + " to "
                        + header.get(header.size() - 1).number() + " are taken for the header.");
            }
            List<String> own = Header.of(header, List.of()).names();
            if (!names.equals(own) && !options.has("names")) {
                names.forEach(options.putArray("names")::add);
                notes.add(
                        header.size() > TableStart.MOST_HEADER_ROWS && !isHeaderStated
                                ? "The names are those of its first line."
                                : names.size() == own.size()
                                        ? "The header has a name twice, so the names are stated."
                                        : "The header has " + Names.counted(own.size(), "name") + ", but the rows have "
                                                + names.size()
                                                + " columns. Check that each of the names stated below is above its values.");
            }
        }
        boolean isUsual = table.firstLine() == usualStart && options.size() == statedOptions;
        if (!isUsual && !options.has("skip") && !options.has("range")) {
            options.put("skip", others.linesAbove() == 0 && options.has("comment") ? 0 : table.firstLine() - 1);
        }
        // The reader tells of the titles that it skips by itself.
        if (!isUsual || options.has("comment")) {
            notes.addAll(0, leftOut);
        }
        return options.has("names") ? options.path("names").size() : names.size();
    }

    /** One for each column, and all different. */
    public static List<String> distinct(List<String> names, int columns) {
        Set<String> taken = new HashSet<>();
        List<String> distinct = new ArrayList<>();
        for (int i = 0; i < columns; i++) {
            String wanted = i < names.size() && !names.get(i).isEmpty() ? names.get(i) : "column" + i;
            String name = wanted;
            for (int copy = 2; !taken.add(Names.key(name)); copy = Math.max(copy + 1, copy > 9 ? i : 0)) {
                name = wanted + "_" + copy;
            }
            distinct.add(name);
        }
        return distinct;
    }

    private static List<String> names(FoundTable table, boolean keepsRows) {
        NavigableMap<Integer, Long> byCells = table.rows().byCells();
        if (table.header().isEmpty()) {
            return distinct(List.of(), Math.max(table.width(), byCells.lastKey()));
        }
        List<Line> rows = table.header();
        Header header = Header.of(
                rows.size() > TableStart.MOST_HEADER_ROWS && !keepsRows ? rows.subList(0, 1) : rows, List.of());
        int columns = header.names().size();
        boolean isSheet = byCells.lastKey() == 0;
        // Where only some rows are longer than the header, a delimiter in a value is the likelier cause.
        if (table.width() > columns
                && (isSheet
                        || header.width() >= table.width()
                        || (byCells.firstKey() > columns && table.rows().lines() > 1))) {
            columns = table.width();
        } else if (!isSheet
                && table.isUniform()
                && byCells.lastKey() < columns
                && table.rows().lines() > 1) {
            columns = byCells.lastKey();
        }
        return distinct(header.names(), columns);
    }

    /** How many rows have fewer cells than that. */
    public static long shortRows(FoundTable table, int columns) {
        return table.rows().byCells().subMap(1, columns).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
