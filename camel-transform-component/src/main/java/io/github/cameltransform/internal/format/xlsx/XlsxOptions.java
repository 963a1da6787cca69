package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.support.SheetColumns;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which part of a workbook a source reads: by default all of the first sheet. */
record XlsxOptions(Optional<String> sheet, Optional<Range> range) implements FormatOptions.Group {
    private static final Pattern RANGE =
            Pattern.compile("\\$?([A-Z]{1,3})\\$?([1-9]\\d{0,6}):\\$?([A-Z]{1,3})\\$?([1-9]\\d{0,6})");

    /**
     * Rows and columns count from 1, and both ends are included.
     *
     * @param text as the recipe spells it
     */
    record Range(int firstRow, int firstColumn, int lastRow, int lastColumn, String text) {}

    static XlsxOptions in(FormatOptions options) {
        return options.find(XlsxOptions.class).orElse(new XlsxOptions(Optional.empty(), Optional.empty()));
    }

    static XlsxOptions read(Member member) {
        Member.Members xlsx = member.members("sheet", "range");
        return new XlsxOptions(
                xlsx.optional("sheet").map(Member::name), xlsx.optional("range").map(XlsxOptions::rangeOf));
    }

    private static Range rangeOf(Member member) {
        Matcher corners = RANGE.matcher(member.text().toUpperCase(Locale.ROOT));
        if (corners.matches()) {
            Range range = new Range(
                    Integer.parseInt(corners.group(2)),
                    SheetColumns.number(corners.group(1)),
                    Integer.parseInt(corners.group(4)),
                    SheetColumns.number(corners.group(3)),
                    member.text());
            if (range.firstRow() <= range.lastRow() && range.firstColumn() <= range.lastColumn()) {
                return range;
            }
        }
        throw member.invalid("is not a range. Write its top left and bottom right cells, as in A5:F15.");
    }
}
