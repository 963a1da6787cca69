package io.github.cameltransform.internal.source.locate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.parquet.ParquetFile;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceDigest;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.source.stage.ExpectedColumns;
import io.github.cameltransform.internal.source.stage.OpenSource;
import io.github.cameltransform.internal.source.stage.Provenance;
import io.github.cameltransform.internal.source.stage.StagedRows;
import io.github.cameltransform.internal.source.stage.TextCells;
import io.github.cameltransform.internal.source.stage.TextColumns;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Many files as one relation, with their columns matched by name. */
final class CollectionSource implements LocatedSource {
    private static final int MOST_WARNINGS = 10;

    private final SourceDefinition source;
    private final Workspace workspace;
    private final SourceErrors errors;
    private final List<SourceDefinition.Page> pages;
    private final Optional<Glob> glob;
    private final List<StoredFile> originals = new ArrayList<>();
    private final List<Input> inputs = new ArrayList<>();
    private final List<SourceFile> files = new ArrayList<>();

    CollectionSource(SourceDefinition source, SourceLocator supply, Workspace workspace) {
        this.source = source;
        this.workspace = workspace;
        this.errors = new SourceErrors(source.name());
        this.pages = supply.pagesOf(source, workspace);
        this.glob = supply.globOf(source);
        for (SourceDefinition.Page page : pages) {
            workspace.checkpoint();
            SourceErrors pageErrors = errors.inPage(page.path());
            Input input = supply.inputAt(page.path(), source, pageErrors);
            if (!inputs.isEmpty() && input.format() != format()) {
                throw pageErrors.invalid("is " + input.format().id() + ", but the first page is " + format().id()
                        + ". Narrow the glob, or state the format.");
            }
            inputs.add(input);
            originals.add(input.store(pageErrors, workspace));
        }
    }

    boolean wouldRead(Path file) {
        return glob.filter(pattern -> pattern.matches(file)).isPresent();
    }

    @Override
    public List<StoredFile> originals() {
        return originals;
    }

    /** The digest is that of the pages' digests, a line each. Their paths count too, because they decide page_id. */
    @Override
    public SourceIdentity identity() {
        List<SourceDigest> digests =
                originals.stream().map(file -> file.digest(workspace)).toList();
        ObjectNode readAs = Json.object().put("format", format().id());
        pages.stream().map(SourceDefinition.Page::path).forEachOrdered(readAs.putArray("pages")::add);
        return new SourceIdentity(
                source.name(),
                new SourceDigest(
                        Sha256.of(digests.stream()
                                .map(page -> page.sha256() + "\n")
                                .collect(joining())),
                        digests.stream().mapToLong(SourceDigest::size).sum()),
                readAs);
    }

    @Override
    public OpenSource open() {
        for (int i = 0; i < pages.size(); i++) {
            workspace.checkpoint();
            files.add(new SourceFile(
                    source,
                    inputs.get(i),
                    originals.get(i).unpacked(workspace),
                    errors.inPage(pages.get(i).path()),
                    workspace));
        }
        Provenance provenance = new Provenance(source, pages, originals, errors, workspace);
        return format() == InputFormat.PARQUET ? parquet(provenance) : staged(provenance);
    }

    private InputFormat format() {
        return inputs.get(0).format();
    }

    private OpenSource staged(Provenance provenance) {
        TextColumns columns = new TextColumns(source, format(), errors);
        StagedRows rows = new StagedRows("rows of " + source.name(), columns, workspace);
        List<String> warnings = new ArrayList<>();
        ReadReport first = ReadReport.nothing();
        try (rows) {
            for (int i = 0; i < files.size(); i++) {
                List<String> expected = columns.names();
                PageRows page = new PageRows(rows);
                rows.startPage(i);
                ReadReport report = files.get(i).read(page, first.delimiter());
                first = i == 0 ? report : first;
                requireLikeFirst(page.names, expected, files.get(i).errors());
                String prefix = "page " + pages.get(i).path() + ": ";
                report.warnings().stream()
                        .limit(MOST_WARNINGS - warnings.size())
                        .forEachOrdered(warning -> warnings.add(prefix + warning));
            }
        }
        if (columns.names().isEmpty()) {
            ExpectedColumns.withoutData(source).forEach(rows::column);
        }
        requireListedColumns(columns.names());
        TextCells cells = rows.cells();
        String selectList = columns.selectList(cells, workspace);
        String sql = provenance.select(selectList, "staged.page", "(" + cells.select() + ") staged");
        warnings.addAll(columns.warnings());
        return new OpenSource(
                source,
                sql,
                selectList,
                columns.undecided(),
                FileAccess.ofAll(List.of(cells.fileAccess(), provenance.fileAccess())),
                first.dialectOf(format()),
                warnings,
                List.of(),
                Optional.empty());
    }

    private OpenSource parquet(Provenance provenance) {
        List<StoredFile.Access> accesses =
                files.stream().map(file -> file.unpacked().access(workspace)).toList();
        FileAccess readable = FileAccess.ofAll(
                Stream.concat(accesses.stream().map(StoredFile.Access::fileAccess), Stream.of(provenance.fileAccess()))
                        .toList());
        List<ParquetFile> parquet = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            workspace.checkpoint();
            SourceFile file = files.get(i);
            StoredFile.Access access = accesses.get(i);
            ParquetFile page = file.typed(() -> ParquetFile.describe(access, file.errors(), workspace));
            parquet.add(page);
            requireLikeFirst(page.names(), parquet.get(0).names(), page.errors());
            requireTypesOfFirst(page, parquet.get(0));
        }
        requireListedColumns(parquet.get(0).names());
        if (Names.keys(parquet.get(0).names()).contains("file_index")) {
            throw errors.invalid(
                    "has a column named file_index, which DuckDB needs to tell Parquet pages apart. Rename it.");
        }
        String sql =
                provenance.select(parquet.get(0).selectList(source), "file_index::bigint", ParquetFile.scan(accesses));
        return new OpenSource(
                source,
                sql,
                parquet.get(0).shape(),
                List.of(),
                readable,
                ReadReport.nothing().dialectOf(format()),
                List.of(),
                parquet,
                Optional.empty());
    }

    // A JSON page without rows names no columns, and so cannot differ.
    private static void requireLikeFirst(List<String> names, List<String> expected, SourceErrors errors) {
        names.stream().filter(Provenance::isReserved).findFirst().ifPresent(name -> {
            throw errors.error("has the column " + name + ", which a collection reserves. Rename it.")
                    .withColumn(name)
                    .exception();
        });
        if (!names.isEmpty() && !expected.isEmpty() && !Names.keys(names).equals(Names.keys(expected))) {
            throw errors.invalid("has the columns " + Names.list(names) + ", but the first page has "
                    + Names.list(expected) + ". Make them the same, or leave the page out.");
        }
    }

    private static void requireTypesOfFirst(ParquetFile page, ParquetFile first) {
        Map<String, String> types = first.fields().stream()
                .collect(Collectors.toMap(field -> Names.key(field.name()), ParquetFile.Field::type));
        for (ParquetFile.Field field : page.fields()) {
            if (!field.type().equals(types.get(Names.key(field.name())))) {
                throw page.errors()
                        .invalid("has " + field.name() + " as " + field.type() + ", but the first page has it as "
                                + types.get(Names.key(field.name())) + ". Make them the same, or leave the page out.");
            }
        }
    }

    private void requireListedColumns(List<String> own) {
        ExpectedColumns.require(
                source, Stream.concat(own.stream(), Provenance.NAMES.stream()).toList(), errors);
    }

    /** Moves one page's cells to the collection's order of columns. */
    private static final class PageRows implements RowSink {
        private final RowSink collection;
        private final List<String> names = new ArrayList<>();
        private final List<Integer> placesInCollection = new ArrayList<>();
        private final Map<Integer, Integer> placesInPage = new HashMap<>();
        private int width;

        PageRows(RowSink collection) {
            this.collection = collection;
        }

        @Override
        public int column(String name) {
            return placesInPage.computeIfAbsent(collection.column(name), place -> {
                names.add(name);
                placesInCollection.add(place);
                width = Math.max(width, place + 1);
                return names.size() - 1;
            });
        }

        @Override
        public void add(List<@Nullable Cell> row) {
            @Nullable Cell[] moved = new Cell[width];
            for (int i = 0; i < row.size(); i++) {
                moved[placesInCollection.get(i)] = row.get(i);
            }
            collection.add(Arrays.asList(moved));
        }
    }
}
