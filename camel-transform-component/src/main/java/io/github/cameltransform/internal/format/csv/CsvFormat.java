package io.github.cameltransform.internal.format.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.lines.TotalsRow;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.format.spi.TextFile;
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
        Optional<Character> preferred = firstPage.has("delimiter")
                ? Optional.of(firstPage.path("delimiter").asText().charAt(0))
                : Optional.of('\t').filter(tab -> file.readAs().namedTsv());
        return new Reader(file.text(), CsvDialect.settle(file, preferred), CsvOptions.in(file.options()));
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        return DraftedOptions.ofWholeFile(
                "csv",
                dialect.retain("delimiter", "quote", "encoding", "skip", "header", "nulls"),
                Optional.of("csv.skip=LINES")
                        .filter(option -> CsvOptions.in(options).header()));
    }

    private record Reader(TextFile file, CsvDialect dialect, CsvOptions options) implements RowReader, DirectRead {
        @Override
        public ReadReport read(RowSink sink) throws IOException {
            CsvRows.read(file, dialect, options, sink);
            return report();
        }

        @Override
        public Optional<DirectRead> direct() {
            return PlainCsv.isPossible(file, dialect, options) ? Optional.of(this) : Optional.empty();
        }

        @Override
        public List<String> columns() {
            return dialect.header().names();
        }

        @Override
        public boolean isFaithful() throws IOException {
            return PlainCsv.holds(file, dialect);
        }

        @Override
        public String select(Path path) {
            return PlainCsv.select(path, dialect, options);
        }

        @Override
        public ReadReport report() throws IOException {
            return new ReadReport(
                    dialect.toJson(options, file.charset()),
                    Stream.of(dialect.header().warning(), dialect.paddingWarning(), TotalsRow.warningFor(file))
                            .flatMap(Optional::stream)
                            .toList());
        }
    }
}
