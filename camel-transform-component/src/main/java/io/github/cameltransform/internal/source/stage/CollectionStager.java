package io.github.cameltransform.internal.source.stage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFault;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SchemaFile;
import io.github.cameltransform.internal.format.spi.SchemaFormat;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.SourceFormat;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Quote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one relation of a collection's files, which have one format, with their columns matched by name. */
public record CollectionStager(
        SourceDefinition source, List<SourceDefinition.Page> pages, List<SourceFile> files, Workspace workspace) {
    private static final int MOST_WARNINGS = 10;

    /** The originals are the files as they came, whose digests are a column. */
    public OpenSource open(List<StoredFile> originals) {
        ExpectedColumns.requireNoRuleForProvenance(source);
        Provenance provenance = new Provenance(source, pages, originals, workspace);
        SourceFormat format = Formats.reader(format());
        return format instanceof SchemaFormat schema
                ? withSchema(schema, provenance)
                : staged((RowFormat) format, provenance);
    }

    private InputFormat format() {
        return files.get(0).readAs().format();
    }

    private SourceErrors errors() {
        return new SourceErrors(source.name());
    }

    private OpenSource staged(RowFormat format, Provenance provenance) {
        TextColumns columns = new TextColumns(source, format(), errors());
        StagedRows rows = new StagedRows("rows of " + source.name(), columns, workspace);
        List<String> warnings = new ArrayList<>();
        ReadReport first = ReadReport.nothing();
        RowFormat.Pages reader = format.pages(files);
        PageColumns pageColumns = new PageColumns(source);
        BadRows bad = new BadRows(source, workspace);
        RowGate gate = new RowGate(source, format(), errors(), bad, rows);
        try (rows;
                bad) {
            for (int i = 0; i < files.size(); i++) {
                PageRows page = new PageRows(gate.orBypass());
                rows.startPage(i);
                SourceFile file = files.get(i);
                gate.startPage(pages.get(i), file.errors());
                ObjectNode dialect = first.dialect();
                ReadReport report =
                        file.withTypedErrors(() -> reader.open(file, dialect).read(page));
                first = i == 0 ? report : first;
                pageColumns.add(page.names, file.errors());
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
                bad.tally(rows.count()),
                Optional.empty());
    }

    private OpenSource withSchema(SchemaFormat format, Provenance provenance) {
        List<SchemaFile> described = new ArrayList<>();
        PageColumns pageColumns = new PageColumns(source);
        Map<String, SchemaFile.Field> union = new LinkedHashMap<>();
        Map<Map<String, String>, List<Integer>> ordinalsBySchema = new LinkedHashMap<>();
        for (SourceFile file : files) {
            workspace.checkpoint();
            SchemaFile page = file.withTypedErrors(() -> format.describe(file));
            pageColumns.add(page.names(), page.errors());
            for (SchemaFile.Field field : page.fields()) {
                SchemaFile.Field earlier = union.computeIfAbsent(Names.key(field.name()), key -> field);
                boolean mayDiffer = pageColumns.mayDiffer(field.name());
                boolean isStated = source.rules().typeOf(field.name()).isPresent();
                if (!field.type().equals(earlier.type()) && !isStated && (source.isTyped() || !mayDiffer)) {
                    throw page.errors()
                            .invalid("has " + field.name() + " as " + field.type() + ", but "
                                    + (mayDiffer ? "an earlier" : "the first") + " page has it as " + earlier.type()
                                    + ". Make them the same, or leave the page out."
                                    + (mayDiffer ? " Under binding: text they may differ." : ""));
                }
            }
            ordinalsBySchema
                    .computeIfAbsent(typesOf(page), schema -> new ArrayList<>())
                    .add(described.size());
            described.add(page);
        }
        List<SchemaFile.Field> fields = List.copyOf(union.values());
        requireListedColumns(fields.stream().map(SchemaFile.Field::name).toList());
        if (union.containsKey("file_index")) {
            throw errors().invalid(
                            "has a column named file_index, which DuckDB needs to tell Parquet pages apart. Rename it.");
        }
        SchemaRules rules = new SchemaRules(source, format(), workspace);
        String sql;
        try (rules) {
            sql = ordinalsBySchema.size() == 1
                    ? provenance.select(
                            rules.selectList(rules.fields(described.get(0).fields())),
                            "file_index::bigint",
                            rules.from(described, pages))
                    : provenance.select(
                            "* exclude (file_index)",
                            "file_index",
                            ordinalsBySchema.values().stream()
                                    .map(ordinals -> selectAlike(ordinals, described, fields, rules))
                                    .collect(Collectors.joining(" union all ", "(", ")")));
        }
        Stream<FileAccess> access = described.stream().map(page -> page.path().fileAccess());
        return new OpenSource(
                source,
                sql,
                Json.text(fields),
                List.of(),
                FileAccess.ofAll(Stream.concat(access, Stream.of(provenance.fileAccess(), rules.fileAccess()))
                        .toList()),
                ReadReport.nothing().dialectOf(format()),
                List.of(),
                described,
                rules.tally(),
                Optional.empty());
    }

    /** Pages of one schema, with all of the collection's columns, and their ordinals in it as file_index. */
    private String selectAlike(
            List<Integer> ordinals, List<SchemaFile> described, List<SchemaFile.Field> fields, SchemaRules rules) {
        Map<String, SchemaFile.Field> own = rules
                .fields(described.get(ordinals.get(0)).fields())
                .stream()
                .collect(Collectors.toMap(field -> Names.key(field.name()), field -> field));
        StringBuilder select = new StringBuilder("select ");
        for (SchemaFile.Field field : rules.fields(fields)) {
            SchemaFile.Field present = own.get(Names.key(field.name()));
            select.append(present == null ? "null" : rules.value(present))
                    .append(" as ")
                    .append(Quote.identifier(field.name()))
                    .append(", ");
        }
        return select + ordinals.toString() + "[file_index::bigint + 1] as file_index from "
                + rules.from(
                        ordinals.stream().map(described::get).toList(),
                        ordinals.stream().map(pages::get).toList());
    }

    private static Map<String, String> typesOf(SchemaFile page) {
        return page.fields().stream()
                .collect(Collectors.toMap(field -> Names.key(field.name()), SchemaFile.Field::type));
    }

    private void requireListedColumns(List<String> own) {
        ExpectedColumns.require(
                source, Stream.concat(own.stream(), Provenance.NAMES.stream()).toList(), errors());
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
        public int trailingColumn(String name) {
            collection.trailingColumn(name);
            return column(name);
        }

        @Override
        public boolean tracksRows() {
            return collection.tracksRows();
        }

        @Override
        public boolean rejects() {
            return collection.rejects();
        }

        @Override
        public void add(List<@Nullable Cell> row, InputRow input) {
            collection.add(moved(row), input);
        }

        @Override
        public void reject(List<@Nullable Cell> row, InputRow input, RowFault fault, String message) {
            int known = Math.min(row.size(), names.size());
            List<@Nullable Cell> cells = new ArrayList<>(moved(row.subList(0, known)));
            cells.addAll(row.subList(known, row.size()));
            collection.reject(cells, input, fault, message);
        }

        private List<@Nullable Cell> moved(List<@Nullable Cell> row) {
            @Nullable Cell[] moved = new Cell[width];
            for (int i = 0; i < row.size(); i++) {
                moved[placesInCollection.get(i)] = row.get(i);
            }
            return Arrays.asList(moved);
        }
    }
}
