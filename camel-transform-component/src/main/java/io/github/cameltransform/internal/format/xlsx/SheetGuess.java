package io.github.cameltransform.internal.format.xlsx;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.lines.FoundTable;
import io.github.cameltransform.internal.format.lines.Head;
import io.github.cameltransform.internal.format.lines.LayoutGuess;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.OtherLines;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the table on a sheet for {@code init}. */
final class SheetGuess {
    private SheetGuess() {}

    /** @param stated the options so far, to which the guesses are added. A stated range is the table */
    static void addTo(ObjectNode stated, List<String> notes, SourceFile file, String sheet) throws IOException {
        XlsxOptions given = XlsxOptions.in(file.options());
        if (given.range().isPresent()) {
            return;
        }
        XlsxOptions options = new XlsxOptions(Optional.of(sheet), given.range(), given.layout(), false);
        try (XlsxLines lines =
                XlsxLines.open(file.bytes().onDisk(file.workspace()), options, file.errors(), file.workspace())) {
            OtherLines.Opener rows = () -> {
                lines.restart(options.area(), MergedCells.none(file.errors()), range -> {});
                lines.deferBadCells();
                return SheetRows.withBlankLines(
                        options.layout().footer().removedFrom(unclosed(lines), XlsxOptions.MEMBER, file.errors()));
            };
            Optional<FoundTable> table = FoundTable.among(rows.open(), false, stated);
            if (table.isPresent()) {
                Head head = Head.read(rows.open());
                long usualStart = options.layout().header(head, file.errors()).firstLine();
                OtherLines others = new OtherLines(table.get(), rows, Optional.empty(), XlsxOptions.MEMBER);
                LayoutGuess.addTo(stated, notes, table.get(), others, usualStart, XlsxOptions.MEMBER);
            }
        }
    }

    private static Line.Reader unclosed(XlsxLines lines) {
        return new Line.Reader() {
            @Override
            public @Nullable Line next() throws IOException {
                return lines.next();
            }

            @Override
            public void close() {
                // The workbook stays open for the next pass.
            }
        };
    }
}
