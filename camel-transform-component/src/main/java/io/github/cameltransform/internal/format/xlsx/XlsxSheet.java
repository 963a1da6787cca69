package io.github.cameltransform.internal.format.xlsx;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.SheetColumns;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table as the XML of a sheet. A value that a spreadsheet would alter becomes a text cell. */
final class XlsxSheet {
    static final String NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

    private static final int MAX_ROWS = 1_048_575;
    private static final int MAX_COLUMNS = 16_384;
    static final int MAX_CHARACTERS = 32_767;
    private static final int MAX_DIGITS = 15;
    private static final int MAX_SHOWN_SCALE = 30;
    private static final int FIRST_CUSTOM_FORMAT = 164;
    // Indexes into styles(), where each further decimal place follows WHOLE.
    private static final int GENERAL = 0;
    private static final int DATE = 1;
    private static final int SECONDS = 2;
    private static final int MILLISECONDS = 3;
    private static final int WHOLE = 4;

    private static final LocalDateTime EPOCH = LocalDate.of(1899, 12, 30).atStartOfDay();
    /** Programs disagree about the serials of earlier days. */
    private static final LocalDateTime EARLIEST = LocalDate.of(1900, 3, 1).atStartOfDay();

    private static final String ILLEGAL = "\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\x{D800}-\\x{DFFF}\\x{FFFE}\\x{FFFF}";
    /** The escape of an illegal character starts with an underscore, so it too can complete a literal _xHHHH_. */
    private static final Pattern SPECIAL =
            Pattern.compile("[&<>\\r" + ILLEGAL + "]|_(?=x\\p{XDigit}{4}[_" + ILLEGAL + "])");

    private final String table;
    private final List<? extends Column> columns;
    private final long rowCount;

    XlsxSheet(String table, List<? extends Column> columns, long rowCount) {
        this.table = table;
        this.columns = columns;
        this.rowCount = rowCount;
        if (rowCount > MAX_ROWS) {
            throw tooMuch(rowCount + " rows, and an xlsx sheet holds " + MAX_ROWS + " below its header")
                    .exception();
        } else if (columns.size() > MAX_COLUMNS) {
            throw tooMuch(columns.size() + " columns, and an xlsx sheet ends before column "
                            + columns.get(MAX_COLUMNS).name() + ", at " + MAX_COLUMNS)
                    .withColumn(columns.get(MAX_COLUMNS).name())
                    .exception();
        }
    }

    void write(Iterator<List<@Nullable String>> rows, Writer xml, Workspace workspace) throws IOException {
        xml.write("<worksheet xmlns=\"" + NAMESPACE + "\"><dimension ref=\"A1:" + SheetColumns.letters(columns.size())
                + (rowCount + 1) + "\"/><cols>");
        // A number or date that is wider than its column shows as ####.
        for (int i = 1; i <= columns.size(); i++) {
            xml.write("<col min=\"" + i + "\" max=\"" + i + "\" width=\"" + width(columns.get(i - 1))
                    + "\" customWidth=\"1\"/>");
        }
        xml.write("</cols><sheetData><row r=\"1\">");
        for (int i = 0; i < columns.size(); i++) {
            xml.write(cell(i, 1, text(columns.get(i), columns.get(i).name())));
        }
        for (long row = 2; rows.hasNext(); row++) {
            workspace.checkpoint();
            xml.write("</row><row r=\"" + row + "\">");
            List<@Nullable String> cells = rows.next();
            for (int i = 0; i < columns.size(); i++) {
                String value = cells.get(i);
                if (value != null) {
                    xml.write(cell(i, row, content(columns.get(i), value)));
                }
            }
        }
        xml.write("</row></sheetData></worksheet>");
    }

    static String styles() {
        List<String> codes = new ArrayList<>(
                List.of("yyyy\\-mm\\-dd", "yyyy\\-mm\\-dd\\ hh:mm:ss", "yyyy\\-mm\\-dd\\ hh:mm:ss.000"));
        for (int scale = 0; scale <= MAX_SHOWN_SCALE; scale++) {
            codes.add(scale == 0 ? "0" : "0." + "0".repeat(scale));
        }
        String plain = "fontId=\"0\" fillId=\"0\" borderId=\"0\"";
        StringBuilder formats = new StringBuilder();
        StringBuilder styles = new StringBuilder("<xf numFmtId=\"0\" " + plain + " xfId=\"0\"/>");
        for (int i = 0; i < codes.size(); i++) {
            String id = "numFmtId=\"" + (FIRST_CUSTOM_FORMAT + i) + "\" ";
            formats.append("<numFmt " + id + "formatCode=\"" + codes.get(i) + "\"/>");
            styles.append("<xf " + id + plain + " xfId=\"0\" applyNumberFormat=\"1\"/>");
        }
        return """
                <styleSheet xmlns="%s"><numFmts count="%s">%s</numFmts>\
                <fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>\
                <fills count="2"><fill><patternFill patternType="none"/></fill>\
                <fill><patternFill patternType="gray125"/></fill></fills>\
                <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>\
                <cellStyleXfs count="1"><xf numFmtId="0" %s/></cellStyleXfs><cellXfs count="%s">%s</cellXfs>\
                <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>\
                </styleSheet>""".formatted(NAMESPACE, codes.size(), formats, plain, codes.size() + 1, styles);
    }

    static String escaped(String text) {
        return SPECIAL.matcher(text).replaceAll(found -> switch (found.group()) {
            case "&" -> "&amp;";
            case "<" -> "&lt;";
            case ">" -> "&gt;";
            case "\r" -> "&#13;";
            default ->
                "_x" + HexFormat.of().withUpperCase().toHexDigits(found.group().charAt(0)) + "_";
        });
    }

    private String content(Column column, String value) {
        String typed = switch (column.type()) {
            case STRING, JSON -> null;
            case BOOLEAN -> "t=\"b\"><v>" + (value.equals("true") ? 1 : 0) + "</v>";
            case INTEGER, DECIMAL -> exact(new BigDecimal(value));
            case FLOAT -> Double.isFinite(Double.parseDouble(value)) ? number(GENERAL, value) : null;
            case DATE -> serial(value + "T00:00:00", DATE);
            case TIMESTAMP -> serial(value.replace("Z", ""), SECONDS);
        };
        return typed == null ? text(column, value) : typed;
    }

    private String text(Column column, String value) {
        if (value.length() > MAX_CHARACTERS) {
            throw tooMuch("a value of " + value.length() + " characters in column " + column.name()
                            + ", and an xlsx cell holds " + MAX_CHARACTERS)
                    .withColumn(column.name())
                    .exception();
        }
        return "t=\"inlineStr\"><is><t xml:space=\"preserve\">" + escaped(value) + "</t></is>";
    }

    private static @Nullable String exact(BigDecimal value) {
        int digits = Math.max(value.stripTrailingZeros().precision(), value.precision() - value.scale());
        return digits > MAX_DIGITS
                ? null
                : number(WHOLE + Math.min(Math.max(value.scale(), 0), MAX_SHOWN_SCALE), value.toPlainString());
    }

    private static @Nullable String serial(String value, int style) {
        try {
            LocalDateTime time = LocalDateTime.parse(value);
            int nanos = time.get(ChronoField.NANO_OF_SECOND);
            if (time.isBefore(EARLIEST) || time.getYear() > 9999 || nanos % 1_000_000 != 0) {
                return null;
            }
            double days = ChronoUnit.MILLIS.between(EPOCH, time) / 86_400_000.0;
            return number(nanos == 0 ? style : MILLISECONDS, NumberOutput.toString(days, true));
        } catch (DateTimeParseException beyondTheCalendar) {
            return null;
        }
    }

    private static String number(int style, String value) {
        return "s=\"" + style + "\"><v>" + value + "</v>";
    }

    private static String cell(int index, long row, String content) {
        return "<c r=\"" + SheetColumns.letters(index + 1) + row + "\" " + content + "</c>";
    }

    private static int width(Column column) {
        return switch (column.type()) {
            case BOOLEAN, DATE -> 12;
            case TIMESTAMP -> 24;
            default -> 18;
        };
    }

    private TransformError tooMuch(String what) {
        return ErrorCode.TRANSFORM_LIMIT_EXCEEDED.error(
                "table " + table + " has " + what + ". Choose another format, such as csv or parquet.");
    }
}
