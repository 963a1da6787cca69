package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.support.SheetColumns;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the cells of a sheet mean. */
record XlsxCells(
        String part,
        boolean awaitsCalculation,
        XlsxStrings strings,
        XlsxNumbers numbers,
        XlsxArchive archive,
        SourceErrors errors) {
    private static final Pattern ZERO = Pattern.compile("\\s*+0(?:\\.0*+)?\\s*+");

    /** A cell as the sheet's XML has it. */
    record Stored(
            String type,
            int style,
            boolean formula,
            @Nullable String value,
            @Nullable String inline) {}

    /** Null if it is empty. */
    @Nullable
    Cell of(Stored stored, int row, int column) {
        String type = stored.type();
        String value = stored.value();
        String inline = stored.inline();
        if (stored.formula() && awaitsCalculation && isPlaceholder(type, inline != null ? inline : value)) {
            throw neverCalculated(row, column);
        } else if (inline != null) {
            return new Cell(Cell.Kind.STRING, inline);
        } else if (value != null && (type.equals("str") || type.equals("inlineStr"))) {
            return new Cell(Cell.Kind.STRING, value);
        } else if (value != null && !value.isBlank()) {
            return typed(type, value.strip(), stored.style(), row, column);
        } else if (stored.formula()) {
            throw neverCalculated(row, column);
        }
        return null;
    }

    /** What a library that cannot calculate saves as a formula's value. */
    private static boolean isPlaceholder(String type, @Nullable String value) {
        return value == null
                || value.isEmpty()
                || ((type.isEmpty() || type.equals("n")) && ZERO.matcher(value).matches());
    }

    private TransformException neverCalculated(int row, int column) {
        return errors.invalidAt(
                row,
                "cell " + SheetColumns.letters(column) + row + " has a formula that was never calculated."
                        + " Open the workbook in a spreadsheet program, recalculate all of it and save it; or leave the cell out with xlsx.range.");
    }

    private Cell typed(String type, String value, int style, int row, int column) {
        Cell cell = switch (type) {
            case "", "n" -> numbers.number(value, style);
            case "d" -> numbers.iso(value, style);
            case "s" -> new Cell(Cell.Kind.STRING, strings.get(archive.index(part, value)));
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
}
