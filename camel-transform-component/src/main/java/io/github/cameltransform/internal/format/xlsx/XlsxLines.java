package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.SheetColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet. They are known to be intact only once {@link #next} has returned null. */
final class XlsxLines implements Line.Reader {
    private static final XlsxOptions.Range ALL = new XlsxOptions.Range(1, 1, Integer.MAX_VALUE, Line.MAX_CELLS, "");
    private static final Pattern ZERO = Pattern.compile("\\s*+0(?:\\.0*+)?\\s*+");

    // How deep these elements lie in a sheet.
    private static final int SHEET_DATA = 2;
    private static final int ROW = 3;
    private static final int CELL = 4;

    private final XlsxArchive archive;
    private final XlsxStrings strings;
    private final XlsxNumbers numbers;
    private final XlsxPart sheet;
    private final XlsxWorkbook book;
    private final XlsxOptions.Range range;
    private final SourceErrors errors;
    private long row;
    private boolean ended;

    private XlsxLines(
            XlsxArchive archive, XlsxStrings strings, XlsxOptions options, SourceErrors errors, Workspace workspace)
            throws IOException {
        this.archive = archive;
        this.strings = strings;
        this.errors = errors;
        range = options.range().orElse(ALL);
        book = XlsxWorkbook.find(archive, options.sheet(), errors);
        numbers = new XlsxNumbers(book.from1904());
        if (book.styles() != null) {
            XlsxPart styles = archive.open(book.styles());
            numbers.loadStyles(styles, archive);
            styles.finish();
        }
        // Some writers list shared strings that they never wrote. A cell that needs one is refused.
        if (book.strings() != null && archive.has(book.strings())) {
            strings.load(archive.open(book.strings()), workspace);
        }
        sheet = archive.open(book.sheet());
        if (!sheet.nextChild(1, "sheetData")) {
            throw archive.damaged(book.sheet() + " is not a sheet");
        }
    }

    static XlsxLines open(Path file, XlsxOptions options, SourceErrors errors, Workspace workspace) throws IOException {
        XlsxArchive archive = new XlsxArchive(file, errors, workspace);
        XlsxStrings strings = new XlsxStrings(archive);
        try {
            return new XlsxLines(archive, strings, options, errors, workspace);
        } catch (IOException | RuntimeException e) {
            try (archive;
                    strings) {
                throw e;
            }
        }
    }

    XlsxWorkbook book() {
        return book;
    }

    @Override
    public @Nullable Line next() throws IOException {
        if (ended) {
            return null;
        }
        while (row < range.lastRow() && sheet.nextChild(SHEET_DATA, "row")) {
            int number = sheet.number(sheet.attribute("r"), (int) row + 1);
            if (number <= row) {
                throw archive.damaged("row " + number + " is out of order");
            }
            row = number;
            if (row >= range.firstRow() && row <= range.lastRow()) {
                return new Line(row, cells());
            }
        }
        sheet.finish();
        ended = true;
        return null;
    }

    @Override
    public void close() throws IOException {
        try (archive) {
            strings.close();
        }
    }

    private List<@Nullable Cell> cells() {
        List<@Nullable Cell> cells = new ArrayList<>();
        int column = 0;
        long characters = 0;
        while (sheet.nextChild(ROW, "c")) {
            column = columnAfter(column, sheet.attribute("r"));
            Cell cell = column >= range.firstColumn() && column <= range.lastColumn() ? cell(column) : null;
            if (cell != null) {
                characters += cell.text().length();
                if (characters > Line.MAX_CHARACTERS) {
                    throw tooLong();
                }
                while (cells.size() < column - range.firstColumn()) {
                    cells.add(null);
                }
                cells.add(cell);
            }
        }
        return cells;
    }

    private int columnAfter(int previous, String reference) {
        int column = reference.isEmpty() ? previous + 1 : 0;
        for (int i = 0; i < reference.length() && column <= Line.MAX_CELLS; i++) {
            char letter = Character.toUpperCase(reference.charAt(i));
            if (letter >= 'A' && letter <= 'Z') {
                column = column * 26 + letter - 'A' + 1;
            }
        }
        if (column > Line.MAX_CELLS) {
            throw errors.invalidAt(row, "the row has more than " + Line.MAX_CELLS + " cells. Remove some columns.");
        } else if (column <= previous) {
            throw archive.damaged("the cells of row " + row + " are out of order");
        }
        return column;
    }

    private @Nullable Cell cell(int column) {
        String type = sheet.attribute("t");
        int style = sheet.number(sheet.attribute("s"), 0);
        boolean formula = false;
        String value = null;
        String inline = null;
        while (sheet.nextChild(CELL)) {
            if (sheet.is("f")) {
                formula = true;
            } else if (sheet.is("v")) {
                value = sheet.text(this::tooLong);
            } else if (sheet.is("is")) {
                inline = sheet.richText(this::tooLong);
            }
        }
        if (formula && book.awaitsCalculation() && isPlaceholder(type, inline != null ? inline : value)) {
            throw neverCalculated(column);
        } else if (inline != null) {
            return new Cell(Cell.Kind.STRING, inline);
        } else if (value != null && (type.equals("str") || type.equals("inlineStr"))) {
            return new Cell(Cell.Kind.STRING, value);
        } else if (value != null && !value.isBlank()) {
            return typed(type, value.strip(), style, column);
        } else if (formula) {
            throw neverCalculated(column);
        }
        return null;
    }

    /** What a library that cannot calculate saves as a formula's value. */
    private static boolean isPlaceholder(String type, @Nullable String value) {
        return value == null
                || value.isEmpty()
                || ((type.isEmpty() || type.equals("n")) && ZERO.matcher(value).matches());
    }

    private TransformException neverCalculated(int column) {
        return errors.invalidAt(
                row,
                "cell " + SheetColumns.letters(column) + row + " has a formula that was never calculated."
                        + " Open the workbook in a spreadsheet program, recalculate all of it and save it; or leave the cell out with xlsx.range.");
    }

    private Cell typed(String type, String value, int style, int column) {
        Cell cell = switch (type) {
            case "", "n" -> numbers.number(value, style);
            case "d" -> numbers.iso(value, style);
            case "s" -> new Cell(Cell.Kind.STRING, strings.get(sheet.number(value, -1)));
            case "e" -> new Cell(Cell.Kind.STRING, value);
            case "b" ->
                switch (value) {
                    case "1", "true" -> new Cell(Cell.Kind.BOOLEAN, "true");
                    case "0", "false" -> new Cell(Cell.Kind.BOOLEAN, "false");
                    default -> null;
                };
            default -> null;
        };
        if (cell == null) {
            throw errors.invalidAt(
                    row,
                    "cell " + SheetColumns.letters(column) + row + " has a value that does not fit its type."
                            + " Correct it, or fetch or save the workbook again.");
        }
        return cell;
    }

    private TransformException tooLong() {
        return errors.invalidAt(
                row, "the row has more than " + Line.MAX_CHARACTERS + " characters. Shorten it, or narrow xlsx.range.");
    }
}
