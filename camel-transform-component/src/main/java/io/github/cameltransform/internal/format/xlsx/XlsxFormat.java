package io.github.cameltransform.internal.format.xlsx;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One sheet of a workbook. */
public final class XlsxFormat implements RowFormat {
    @Override
    public Signature signature() {
        return new Signature(List.of("xlsx"), List.of("xlsm", "xls"), ".*spreadsheetml\\.sheet");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.WITH_DATES;
    }

    @Override
    public Optional<FormatOptions.Reader> optionsReader() {
        return Optional.of((member, typed) -> XlsxOptions.read(member));
    }

    @Override
    public List<String> draftOptions() {
        return List.of("xlsx.sheet", "xlsx.range");
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) {
        Path workbook = file.bytes().onDisk(file.workspace());
        return sink -> SheetRows.read(workbook, XlsxOptions.in(file.options()), sink, file.errors(), file.workspace());
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        Optional<String> range = XlsxOptions.in(options).range().map(XlsxOptions.Range::text);
        dialect.retain("sheet");
        range.ifPresent(cells -> dialect.put("range", cells));
        return new DraftedOptions(
                "xlsx",
                dialect,
                range.map(cells -> cells + " in ").orElse("") + "the sheet "
                        + dialect.path("sheet").asText(),
                List.of("No other sheet was read. For another, run init with --set xlsx.sheet=NAME."),
                Optional.of("xlsx.range=A5:F15"));
    }
}
