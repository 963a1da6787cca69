package io.github.cameltransform.internal.source.stage;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static io.github.cameltransform.internal.support.Quote.literal;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.MappingIterator;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SchemaFile;
import io.github.cameltransform.internal.format.spi.SchemaFormat;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds files that state their own types to a source's {@link RowRules}. A column that has its type already is read
 * where it lies. The others pass a {@link RowGate} as text, and are joined to their rows again by position.
 */
final class SchemaRules implements AutoCloseable {
    private static final String ROW_NUMBER = "file_row_number";
    private static final List<String> WHOLE_NUMBERS = List.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT");

    private final SourceDefinition source;
    private final InputFormat format;
    private final SchemaFormat reader;
    private final Workspace workspace;
    private final BadRows bad;
    private final List<FileAccess> staged = new ArrayList<>();

    SchemaRules(SourceDefinition source, InputFormat format, Workspace workspace) {
        this.source = source;
        this.format = format;
        this.reader = (SchemaFormat) Formats.reader(format);
        this.workspace = workspace;
        this.bad = new BadRows(source, workspace);
    }

    /** The fields as {@link #from} gives them, with the line column last. */
    List<SchemaFile.Field> fields(List<SchemaFile.Field> own) {
        return Stream.concat(
                        own.stream()
                                .map(field -> source.rules()
                                        .typeOf(field.name())
                                        .map(type -> new SchemaFile.Field(
                                                field.name(), type.type().sql()))
                                        .orElse(field)),
                        source.lineColumn().map(name -> new SchemaFile.Field(name, SqlType.BIGINT.sql())).stream())
                .toList();
    }

    /** SQL for a field of {@link #from} under the source's binding. */
    String value(SchemaFile.Field field) {
        String name = identifier(field.name());
        return source.isTyped() || isStated(field) ? name : SchemaFile.asText(name, field.type());
    }

    String selectList(List<SchemaFile.Field> fields) {
        return fields.stream()
                .map(field -> value(field) + " as " + identifier(field.name()))
                .collect(joining(", "));
    }

    /**
     * The good rows of files with one schema, for a FROM clause. A collection's have their {@code file_index}.
     *
     * @param pages one for each file of a collection
     */
    String from(List<SchemaFile> files, List<SourceDefinition.Page> pages) {
        String scan = reader.scan(files.stream().map(file -> file.path().name()).toList());
        SchemaFile first = files.get(0);
        if (!source.rules().isStated()) {
            return scan;
        }
        first.names().forEach(name -> ExpectedColumns.requireOtherThanLine(name, source.rules(), first.errors()));
        List<SchemaFile.Field> converted =
                first.fields().stream().filter(this::needsGate).toList();
        boolean isGated = !converted.isEmpty()
                || (source.lineColumn().isPresent() && Names.keys(first.names()).contains(ROW_NUMBER));
        List<String> items = new ArrayList<>();
        for (SchemaFile.Field field : first.fields()) {
            String own = "own." + identifier(field.name());
            int place = converted.indexOf(field);
            items.add(source.rules()
                            .typeOf(field.name())
                            .map(type -> place >= 0
                                    ? type.cast("gated.c" + place)
                                    : type.type().equals(SqlType.VARCHAR)
                                            ? SchemaFile.asText(own, field.type())
                                            : own + "::" + type.type().sql())
                            .orElse(own)
                    + " as " + identifier(field.name()));
        }
        source.lineColumn()
                .ifPresent(name ->
                        items.add((isGated ? "gated.c" + converted.size() + "::bigint" : "own." + ROW_NUMBER + " + 1")
                                + " as " + identifier(name)));
        if (!pages.isEmpty()) {
            items.add("own.file_index as file_index");
        }
        String select = "(select " + String.join(", ", items) + " from ";
        if (!isGated) {
            return select + scan + " own)";
        }
        // The OFFSET keeps a step's filter from reaching one side of the join, or a bad row.
        return select + "(select *" + (pages.isEmpty() ? "" : ", file_index") + " from " + scan
                + ") own positional join (" + gated(files, pages, converted).select() + ") gated where gated.c"
                + converted.size() + " is not null offset 0)";
    }

    /** Once it is closed. */
    RowTally tally() {
        return bad.tally(RowTally.UNCOUNTED.kept());
    }

    FileAccess fileAccess() {
        return FileAccess.ofAll(staged);
    }

    @Override
    public void close() {
        bad.close();
    }

    private boolean isStated(SchemaFile.Field field) {
        return source.rules().typeOf(field.name()).isPresent() || source.rules().isLineColumn(field.name());
    }

    private boolean needsGate(SchemaFile.Field field) {
        SqlType own = SqlType.parse(field.type());
        boolean hasMarkers =
                Formats.unappliedNulls(format, source.options()).stream().anyMatch(marker -> !marker.isEmpty());
        return source.rules()
                .typeOf(field.name())
                .filter(stated -> (hasMarkers && !own.equals(SqlType.BLOB)) || !holdsAll(stated.type(), own))
                .isPresent();
    }

    private static boolean holdsAll(SqlType wanted, SqlType own) {
        if (wanted instanceof SqlType.Decimal wide && own instanceof SqlType.Decimal narrow) {
            return wide.scale() >= narrow.scale()
                    && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
        }
        int width = WHOLE_NUMBERS.indexOf(own.sql());
        return wanted.equals(own)
                || wanted.equals(SqlType.VARCHAR)
                || (width >= 0 && WHOLE_NUMBERS.indexOf(wanted.sql()) >= width);
    }

    /** A row for each of the files': the converted cells and then its number, or only NULLs for a bad one. */
    private TextCells gated(
            List<SchemaFile> files, List<SourceDefinition.Page> pages, List<SchemaFile.Field> converted) {
        StagedRows rows = StagedRows.ofText("converted " + staged.size() + " of " + source.name(), source, workspace);
        RowGate gate = new RowGate(source, format, files.get(0).errors(), bad, new RowSink() {
            @Override
            public int column(String name) {
                return rows.column(name);
            }

            @Override
            public void add(List<@Nullable Cell> row, InputRow input) {
                List<@Nullable Cell> numbered = new ArrayList<>(row);
                numbered.add(new Cell(Cell.Kind.NUMBER, Long.toString(input.line())));
                rows.add(numbered);
            }
        });
        converted.forEach(field -> gate.column(field.name()));
        rows.column(Names.unused("line", files.get(0).names()));
        try (rows;
                Sandbox sandbox = workspace
                        .sandboxes()
                        .open(FileAccess.ofAll(files.stream()
                                .map(file -> file.path().fileAccess())
                                .toList()))) {
            for (int i = 0; i < files.size(); i++) {
                if (!pages.isEmpty()) {
                    gate.startPage(pages.get(i), files.get(i).errors());
                }
                pass(exported(files.get(i), converted, sandbox), converted, gate, rows);
            }
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
        TextCells cells = rows.cells();
        staged.add(cells.fileAccess());
        return cells;
    }

    /** A line of JSON for each row: the texts of the cells to convert and then, if it may be rejected, of the whole row. */
    private Path exported(SchemaFile file, List<SchemaFile.Field> converted, Sandbox sandbox) {
        String whole = file.names().stream()
                .map(name -> identifier(name) + " := " + identifier(name))
                .collect(joining(", ", "to_json(struct_pack(", "))::varchar"));
        String texts = Stream.concat(
                        converted.stream().map(SchemaRules::text),
                        Stream.of(source.rules().rejects() ? whole : "''"))
                .collect(joining(", "));
        Path lines = sandbox.file("cells");
        try {
            sandbox.query("copy (select to_json([" + texts + "]) from "
                    + reader.scan(List.of(file.path().name())) + ") to " + literal(lines)
                    + " (format csv, header false, quote '', escape '', delimiter '\u0001')");
            return lines;
        } catch (DuckDbException e) {
            file.integrityCheck().accept(sandbox);
            throw e.toError("reading source " + source.name()).exception();
        }
    }

    private static String text(SchemaFile.Field field) {
        return SchemaFile.asText(identifier(field.name()), field.type());
    }

    private static void pass(Path lines, List<SchemaFile.Field> converted, RowGate gate, StagedRows rows)
            throws IOException {
        List<Cell.Kind> kinds = converted.stream()
                .map(field -> kindOf(SqlType.parse(field.type())))
                .toList();
        try (MappingIterator<String[]> texts =
                Json.MAPPER.readerFor(String[].class).readValues(Json.MAPPER.createParser(lines.toFile()))) {
            for (long number = 1; texts.hasNextValue(); number++) {
                String[] row = texts.nextValue();
                List<@Nullable Cell> cells = new ArrayList<>();
                for (int i = 0; i < kinds.size(); i++) {
                    cells.add(row[i] == null ? null : new Cell(kinds.get(i), row[i]));
                }
                long before = rows.count();
                gate.add(cells, InputRow.of(number, row[kinds.size()]));
                if (rows.count() == before) {
                    rows.add(List.of());
                }
            }
        }
    }

    private static Cell.Kind kindOf(SqlType type) {
        boolean isTemporal = type.equals(SqlType.DATE) || type.isLocalTimestamp() || type.isZonedTimestamp();
        return type.isNumeric() ? Cell.Kind.NUMBER : isTemporal ? Cell.Kind.TEMPORAL : Cell.Kind.STRING;
    }
}
