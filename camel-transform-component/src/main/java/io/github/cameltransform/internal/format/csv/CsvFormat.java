package io.github.cameltransform.internal.format.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.lines.Footer;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.lines.TotalsRow;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowScreen;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Delimited text, in a dialect that the recipe states or the first lines show. */
public final class CsvFormat implements RowFormat {
    @Override
    public Signature signature() {
        return new Signature(List.of("csv", "tsv"), List.of("txt"), "text/csv");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.NONE;
    }

    @Override
    public Optional<FormatOptions.Reader> optionsReader() {
        return Optional.of(CsvOptionsReader::read);
    }

    @Override
    public List<String> draftOptions() {
        return List.of(
                "csv.delimiter",
                "csv.quote",
                "csv.skip",
                "csv.header",
                "csv.encoding",
                "csv.comment",
                "csv.footer",
                "csv.only",
                "csv.header_rows",
                "csv.names",
                "csv.escape",
                "csv.short_rows",
                "csv.trim",
                "csv.unwrap_formulas",
                "csv.nulls",
                "csv.decimal_separator",
                "csv.thousands_separator");
    }

    @Override
    public Spelling spelling(FormatOptions options) {
        return CsvOptions.in(options).spelling();
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) throws IOException {
        Optional<String> preferred = firstPage.has("delimiter")
                ? Optional.of(firstPage.path("delimiter").asText())
                : Optional.of("\t").filter(tab -> file.readAs().namedTsv());
        CsvOptions options = CsvOptions.in(file.options());
        if (!file.formatStated()) {
            JsonAsCsv.refuse(file.text(), options);
        }
        try {
            return new Reader(file, CsvDialect.settle(file, options, preferred), preferred);
        } catch (TransformException e) {
            throw CsvCures.addedTo(e, file, preferred);
        }
    }

    @Override
    public Guess guess(SourceFile file, ObjectNode stated) throws IOException {
        if (!file.formatStated()) {
            JsonAsCsv.refuse(file.text(), CsvOptions.in(file.options()));
        }
        return CsvGuess.of(
                file, stated, Optional.of("\t").filter(tab -> file.readAs().namedTsv()));
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        // Comments above the header may be more or fewer in the next file.
        Layout layout = CsvOptions.in(options).layout();
        layout.skip().filter(lines -> layout.comment().isPresent()).ifPresent(lines -> dialect.put("skip", lines));
        return DraftedOptions.ofWholeFile(
                "csv",
                dialect.retain("delimiter", "quote", "encoding", "skip", "header", "nulls"),
                Optional.of("csv.skip=LINES")
                        .filter(option -> CsvOptions.in(options).layout().hasHeader()));
    }

    private record Reader(SourceFile source, CsvDialect dialect, Optional<String> preferred)
            implements RowReader, DirectRead {
        @Override
        public ReadReport read(RowSink sink) throws IOException {
            try {
                CsvRows.read(source.text(), dialect, sink);
            } catch (TransformException e) {
                throw CsvCures.addedTo(e, source, preferred);
            }
            return report();
        }

        @Override
        public Optional<DirectRead> direct() {
            return PlainCsv.isPossible(source.text(), dialect) ? Optional.of(this) : Optional.empty();
        }

        @Override
        public List<String> columns() {
            return dialect.header().names();
        }

        @Override
        public Scan scan() throws IOException {
            return Scan.of(PlainCsv.count(source.text(), dialect));
        }

        @Override
        public Optional<RowScreen> screen() {
            return Optional.of(new CsvScreen(source.text(), dialect));
        }

        @Override
        public String select(Path path) {
            return PlainCsv.select(path, dialect);
        }

        @Override
        public ReadReport report() throws IOException {
            Layout layout = dialect.options().layout();
            boolean endsWithFile =
                    layout.footer().equals(Footer.NONE) && layout.only().isEmpty();
            Optional<String> total = endsWithFile ? TotalsRow.warningFor(source.text()) : Optional.empty();
            return new ReadReport(
                    dialect.toJson(source.readAs().charset()),
                    Stream.of(dialect.header().warning(), dialect.warning(), total)
                            .flatMap(Optional::stream)
                            .toList());
        }
    }
}
