package io.github.cameltransform.internal.source.stage;

import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SchemaFile;
import io.github.cameltransform.internal.format.spi.SchemaFormat;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.SourceFormat;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.support.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes a relation of a source that is one file. */
public record FileStager(SourceDefinition source, SourceFile file) {
    /** Up to here the scan is over before DuckDB could have started. */
    private static final long MOST_SCANNED_FIRST = 1 << 20;

    public OpenSource open() {
        SourceFormat format = Formats.reader(file.readAs().format());
        return format instanceof SchemaFormat schema
                ? withSchema(schema)
                : ofRows(file.withTypedErrors(() -> ((RowFormat) format).open(file, Json.object())));
    }

    private OpenSource ofRows(RowFormat.RowReader reader) {
        Function<RowSink, ReadReport> read = sink -> file.withTypedErrors(() -> reader.read(sink));
        return reader.direct()
                .filter(direct -> file.bytes().size() > StoredFile.MOST_IN_MEMORY)
                .flatMap(direct -> inPlace(direct, read))
                .orElseGet(() -> newRelation().staged(read));
    }

    /** Nothing, if it is known by now that DuckDB would misread the file. */
    private Optional<OpenSource> inPlace(RowFormat.DirectRead direct, Function<RowSink, ReadReport> read) {
        Supplier<Boolean> isFaithful = () -> file.withTypedErrors(direct::isFaithful);
        boolean scanFirst = file.bytes().size() <= MOST_SCANNED_FIRST;
        if (scanFirst && !isFaithful.get()) {
            return Optional.empty();
        }
        TextRelation relation = newRelation();
        direct.columns().forEach(relation.columns()::column);
        Optional<ReadReport> report = !source.isTyped()
                ? Optional.of(file.withTypedErrors(direct::report))
                : scanFirst
                        ? Optional.of(read.apply(relation.columns()))
                        : InferenceDuringScan.read(isFaithful, relation.columns(), read, file.workspace());
        Optional<StoredFile> selected =
                report.flatMap(any -> file.withTypedErrors(() -> direct.selectable(file.bytes())));
        if (report.isEmpty() || selected.isEmpty()) {
            return Optional.empty();
        }
        ExpectedColumns.require(source, relation.columns().names(), file.errors());
        StoredFile.SandboxPath path = selected.get().forSandbox(file.workspace());
        Optional<OpenSource.PendingScan> pending = scanFirst || source.isTyped()
                ? Optional.empty()
                : Optional.of(new OpenSource.PendingScan(
                        isFaithful, () -> newRelation().staged(read)));
        return Optional.of(
                relation.of(new TextCells(direct.select(path.name()), path.fileAccess()), report.get(), pending));
    }

    private TextRelation newRelation() {
        return new TextRelation(source, file.readAs().format(), file.errors(), file.workspace());
    }

    private OpenSource withSchema(SchemaFormat format) {
        SchemaFile described = file.withTypedErrors(() -> format.describe(file));
        ExpectedColumns.require(source, described.names(), file.errors());
        return new OpenSource(
                source,
                "select " + described.selectList(source.isTyped()) + " from "
                        + format.scan(List.of(described.path().name())),
                described.shape(),
                List.of(),
                described.path().fileAccess(),
                ReadReport.nothing().dialectOf(file.readAs().format()),
                List.of(),
                List.of(described),
                Optional.empty());
    }
}
