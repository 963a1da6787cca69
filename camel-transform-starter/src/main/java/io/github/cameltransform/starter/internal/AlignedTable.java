package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.Table;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table for a person to read. It holds one row at a time, and shows every character of every cell. */
final class AlignedTable {
    /** Measuring millions would keep the screen empty for long. A wider cell after these widens its column from there on. */
    private static final int ROWS_MEASURED = 10_000;

    /** One long cell must not push the columns of all other rows off the screen. */
    private static final int WIDEST_COLUMN = 60;

    private static final String NULL = "NULL";
    private static final String GAP = "  ";

    private final Table table;
    private final List<Column> columns;
    private final int[] widths;

    AlignedTable(Table table) {
        this.table = table;
        this.columns = table.columns();
        this.widths = new int[columns.size()];
    }

    void writeTo(OutputStream terminal) throws IOException {
        List<String> names = columns.stream().map(column -> text(column.name())).toList();
        widenFor(names);
        Iterator<Map<String, @Nullable Object>> first = table.iterator();
        for (int i = 0; i < ROWS_MEASURED && first.hasNext(); i++) {
            widenFor(cells(first.next()));
        }

        Writer out = new BufferedWriter(new OutputStreamWriter(terminal, UTF_8));
        out.write(line(names));
        out.write(line(Arrays.stream(widths).mapToObj("-"::repeat).toList()));
        for (Map<String, @Nullable Object> row : table) {
            List<String> cells = cells(row);
            widenFor(cells);
            out.write(line(cells));
        }
        out.write(String.format(Locale.ROOT, "(%,d %s)\n", table.rowCount(), table.rowCount() == 1 ? "row" : "rows"));
        out.flush();
    }

    private void widenFor(List<String> cells) {
        for (int i = 0; i < widths.length; i++) {
            int width = TerminalText.width(cells.get(i));
            widths[i] = Math.max(widths[i], Math.min(width, WIDEST_COLUMN));
        }
    }

    private String line(List<String> cells) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            String cell = cells.get(i);
            String padding = " ".repeat(Math.max(0, widths[i] - TerminalText.width(cell)));
            line.append(isNumber(columns.get(i).type()) ? padding + cell : cell + padding)
                    .append(GAP);
        }
        return line.toString().stripTrailing() + "\n";
    }

    private List<String> cells(Map<String, @Nullable Object> row) {
        return columns.stream().map(column -> cell(row.get(column.name()))).toList();
    }

    private static boolean isNumber(ColumnType type) {
        return type == ColumnType.INTEGER || type == ColumnType.DECIMAL || type == ColumnType.FLOAT;
    }

    private static String cell(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (value instanceof String text) {
            return text(text);
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Double number) {
            return floating(number);
        }
        if (value instanceof OffsetDateTime timestamp) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(timestamp);
        }
        return TerminalText.onOneLine(value.toString());
    }

    // Java would turn to an exponent at ten million, and below a thousandth.
    private static String floating(double number) {
        double size = Math.abs(number);
        if (!(size >= 1e-4 && size < 1e16)) {
            return Double.toString(number);
        }
        BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
        return digits.setScale(Math.max(digits.scale(), 1)).toPlainString();
    }

    /** In quotes if it could be misread, as in the diff of a test. */
    private static String text(String text) {
        boolean plain = !text.isEmpty()
                && !text.equals(NULL)
                && !text.startsWith("\"")
                && text.equals(text.strip())
                && text.equals(TerminalText.onOneLine(text));
        return plain
                ? text
                : '"' + TerminalText.onOneLine(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }
}
