package io.github.cameltransform.internal.format.xlsx;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Header;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
        return XlsxOptions.NAMES.stream()
                .map(name -> XlsxOptions.MEMBER + "." + name)
                .toList();
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) {
        Path workbook = file.bytes().onDisk(file.workspace());
        XlsxOptions options = XlsxOptions.in(file.options());
        return sink -> {
            try (XlsxLines lines = XlsxLines.open(workbook, options, file.errors(), file.workspace())) {
                return read(lines, options, file, sink);
            }
        };
    }

    /** Takes the first visible sheet, unless one is stated, finds its table, and lists the others. */
    @Override
    public Guess guess(SourceFile file, ObjectNode stated) throws IOException {
        List<XlsxWorkbook.Sheet> sheets;
        try (XlsxArchive archive =
                new XlsxArchive(file.bytes().onDisk(file.workspace()), file.errors(), file.workspace())) {
            sheets = XlsxWorkbook.sheets(archive, file.errors());
        }
        Optional<String> chosen = XlsxOptions.in(file.options())
                .sheet()
                .or(() -> sheets.stream()
                        .min(Comparator.comparing(XlsxWorkbook.Sheet::hidden))
                        .map(XlsxWorkbook.Sheet::name));
        if (chosen.isEmpty()) {
            return Guess.nothing();
        }
        List<String> others = sheets.stream()
                .filter(sheet -> !sheet.name().equalsIgnoreCase(chosen.get()))
                .map(sheet -> "'" + sheet.name() + "'" + (sheet.hidden() ? " (hidden)" : ""))
                .toList();
        ObjectNode options =
                stated.deepCopy().withObjectProperty(XlsxOptions.MEMBER).put("sheet", chosen.get());
        List<String> notes = new ArrayList<>();
        SheetGuess.addTo(options, notes, file, chosen.get());
        if (!others.isEmpty()) {
            notes.add("Other sheets, which were not read: " + String.join(", ", others)
                    + ". For one of them, run init with --set xlsx.sheet=NAME.");
        }
        return Guess.of(XlsxOptions.MEMBER, options, notes);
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
                List.of(),
                Optional.of("xlsx.range=A5:F15"));
    }

    private static ReadReport read(XlsxLines lines, XlsxOptions options, SourceFile file, RowSink sink)
            throws IOException {
        SheetRows rows = new SheetRows(lines, options, file.errors());
        SheetCures cures = new SheetCures(lines, options, file);
        Header header;
        try {
            header = rows.header();
        } catch (TransformException e) {
            throw cures.addedTo(e);
        }
        cures.requireColumnsIfElsewhere(header);
        try {
            return rows.read(header, sink);
        } catch (TransformException e) {
            throw cures.addedTo(e);
        }
    }
}
