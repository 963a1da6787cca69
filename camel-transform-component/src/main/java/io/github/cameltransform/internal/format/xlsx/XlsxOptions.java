package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import java.util.List;
import java.util.Optional;

/** Which part of a workbook a source reads: by default all of the first sheet. */
record XlsxOptions(Optional<String> sheet, Optional<Range> range, Layout layout, boolean fillMerged)
        implements FormatOptions.Group {
    static final String MEMBER = "xlsx";
    static final List<String> NAMES =
            List.of("sheet", "range", "skip", "footer", "header", "header_rows", "names", "fill_merged");

    /** @param text as the recipe spells it */
    record Range(CellRange cells, String text) {}

    XlsxOptions(Optional<String> sheet, Optional<Range> range) {
        this(sheet, range, Layout.defaults(MEMBER), false);
    }

    static XlsxOptions in(FormatOptions options) {
        return options.find(XlsxOptions.class).orElse(new XlsxOptions(Optional.empty(), Optional.empty()));
    }

    static XlsxOptions read(Member member) {
        Member.Members xlsx = member.members(NAMES.toArray(String[]::new));
        return new XlsxOptions(
                xlsx.optional("sheet").map(Member::name),
                xlsx.optional("range").map(XlsxOptions::rangeOf),
                Layout.read(MEMBER, xlsx),
                xlsx.optional("fill_merged").map(Member::flag).orElse(false));
    }

    XlsxOptions with(Layout other) {
        return new XlsxOptions(sheet, range, other, fillMerged);
    }

    /** The cells that are read: those in the range, below the rows to skip. */
    CellRange area() {
        CellRange cells = range.map(Range::cells).orElse(CellRange.ALL);
        return cells.inRows(Math.max(cells.firstRow(), layout.skip().orElse(0) + 1L), cells.lastRow());
    }

    private static Range rangeOf(Member member) {
        return new Range(
                CellRange.parse(member.text())
                        .orElseThrow(() -> member.invalid(
                                "is not a range. Write its top left and bottom right cells, as in A5:F15.")),
                member.text());
    }
}
