package io.github.cameltransform.internal.format.fixed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.OtherFormats;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.format.spi.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Text whose columns stand at positions that the recipe states. No name or content type announces it. */
public final class FixedFormat implements RowFormat {

    @Override
    public Signature signature() {
        return new Signature(List.of(), List.of(), "(?!)");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.NONE;
    }

    @Override
    public Optional<FormatOptions.Reader> optionsReader() {
        return Optional.of((member, typed) -> FixedOptions.read(member));
    }

    @Override
    public List<String> draftOptions() {
        return List.of("fixed.columns", "fixed.skip", "fixed.comment", "fixed.footer", "fixed.only", "fixed.encoding");
    }

    @Override
    public Spelling spelling(FormatOptions options) {
        return options.spelling();
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) {
        FixedOptions options = file.options()
                .find(FixedOptions.class)
                .orElseThrow(() -> file.errors()
                        .invalid("is fixed-width, but nothing says where its columns are."
                                + " State fixed.columns in the recipe's source, as in {id: 1-6, name: 7-30}."));
        OtherFormats.refuseAsFixedWidth(file.bytes());
        return new Reader(file.text(), options);
    }

    @Override
    public Guess guess(SourceFile file, ObjectNode stated) throws IOException {
        ObjectNode options = stated.deepCopy().withObjectProperty("fixed");
        if (options.has("columns")) {
            return Guess.nothing();
        }
        Layout layout = file.options().find(FixedOptions.class).orElseThrow().layout();
        return AlignedGuess.of(file.text(), options, layout)
                .orElseThrow(
                        () -> file.errors()
                                .invalid(
                                        "has no spaces that run through its rows, so its columns cannot be found. State each, as in fixed.columns.id=1-6."));
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        return DraftedOptions.ofWholeFile("fixed", dialect.without("format"), Optional.empty());
    }

    public static boolean isStatedIn(FormatOptions options) {
        return options.find(FixedOptions.class).isPresent();
    }

    private record Reader(TextFile file, FixedOptions options) implements RowReader, DirectRead {
        @Override
        public ReadReport read(RowSink sink) throws IOException {
            options.names().forEach(sink::column);
            FixedRows.forEachLine(file, options.layout(), (line, number) -> {
                sink.add(FixedRows.cells(line, number, options.columns(), file.errors()), InputRow.of(number, line));
                return true;
            });
            return report();
        }

        @Override
        public Optional<DirectRead> direct() {
            return DelimitedCopy.isPossible(options) ? Optional.of(this) : Optional.empty();
        }

        @Override
        public List<String> columns() {
            return options.names();
        }

        @Override
        public Scan scan() {
            return new Scan(true, -1);
        }

        @Override
        public Optional<StoredFile> selectable(StoredFile source) throws IOException {
            return DelimitedCopy.of(file, options);
        }

        @Override
        public String select(Path copy) {
            return DelimitedCopy.select(copy, options);
        }

        @Override
        public ReadReport report() throws IOException {
            Layout layout = options.layout();
            boolean nonePicked =
                    layout.only().isPresent() && FixedRows.forEachLine(file, layout, (line, number) -> false);
            return new ReadReport(
                    options.toJson(file.charset()),
                    Stream.concat(
                                    layout.only().filter(only -> nonePicked).map(Layout::noLineWarning).stream(),
                                    unendedRowsWarning().stream())
                            .toList());
        }

        // Mainframes write records of one length with nothing between them.
        private Optional<String> unendedRowsWarning() throws IOException {
            long length = 0;
            try (BufferedReader text = file.open()) {
                for (int c = text.read(); c >= 0; c = text.read(), length++) {
                    if (c == '\n' || c == '\r') {
                        return Optional.empty();
                    }
                }
            }
            int width = options.columns().stream()
                    .mapToInt(FixedOptions.Column::last)
                    .max()
                    .orElseThrow();
            return length < 2L * width
                    ? Optional.empty()
                    : Optional.of("the file has " + length + " characters and no line end, so it is one row,"
                            + " of which the columns cover " + width
                            + ". If it holds several, have each written with a line end");
        }
    }
}
