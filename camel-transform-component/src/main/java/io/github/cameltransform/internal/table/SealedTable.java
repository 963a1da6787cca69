package io.github.cameltransform.internal.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.io.FileBackedBytes;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one {@link Table}. It is neither {@code Closeable} nor a stream, so nothing in a route can use it up. */
@JsonSerialize(using = SealedTable.Serializer.class)
public final class SealedTable implements Table {
    private final Output output;
    private final Map<Output.Role, Table> others = new EnumMap<>(Output.Role.class);
    private final RunRecord runRecord;
    private final Supplier<Workspace> workspaces;
    private @Nullable FileBackedBytes parquetAsCsv;

    /** The first output is this table. The workspaces are for DuckDB to read Parquet back in, should anyone ask for its rows. */
    public SealedTable(List<Output> outputs, RunRecord runRecord, Supplier<Workspace> workspaces) {
        this.output = outputs.get(0);
        outputs.stream()
                .skip(1)
                .forEach(other -> others.put(other.role(), new SealedTable(List.of(other), runRecord, workspaces)));
        this.runRecord = runRecord;
        this.workspaces = workspaces;
    }

    @Override
    public String name() {
        return output.contract().table().name();
    }

    @Override
    public List<Column> columns() {
        return List.copyOf(output.contract().table().columns());
    }

    /** The columns' types in DuckDB, with the precision and scale of decimals. */
    public List<String> engineTypes() {
        return output.contract().columns().stream()
                .map(Contract.Bound::finishedType)
                .toList();
    }

    @Override
    public long rowCount() {
        return output.rowCount();
    }

    @Override
    public TableFormat format() {
        return output.format();
    }

    @Override
    public long size() {
        return output.size();
    }

    @Override
    public String sha256() {
        return output.sha256();
    }

    @Override
    public RunRecord runRecord() {
        return runRecord;
    }

    @Override
    public Optional<Table> rejects() {
        return Optional.ofNullable(others.get(Output.Role.REJECTS));
    }

    @Override
    public InputStream openStream() {
        return output.bytes().open();
    }

    @Override
    public Iterator<Map<String, @Nullable Object>> iterator() {
        List<DeclaredColumn> columns = output.contract().table().columns();
        Stream<List<@Nullable String>> cells = output.parquet()
                .map(parquet ->
                        Formats.writer(TableFormat.CSV).readBack(asCsv(parquet).open()))
                .orElseGet(() -> Formats.writer(format()).readBack(openStream()));
        return cells.<Map<String, @Nullable Object>>map(row -> new Row(columns, row))
                .iterator();
    }

    @Override
    public String toString() {
        return "Table[" + name() + ", " + rowCount() + " rows, " + format().id() + "]";
    }

    // All at once, not through an open query: nobody closes an iterator.
    private synchronized FileBackedBytes asCsv(FileBackedBytes parquet) {
        if (parquetAsCsv == null) {
            try (Workspace workspace = workspaces.get()) {
                Sandbox sandbox = workspace.sandboxes().open(FileAccess.NOTHING);
                FinishedRows rows = new FinishedRows(output.contract(), sandbox.file("table"), rowCount());
                Path csv = sandbox.file("rows");
                Files.copy(parquet.open(), rows.file());
                new TableSql(output.contract())
                        .convert(rows, TableFormat.CSV, csv)
                        .runIn(sandbox);
                parquetAsCsv = FileBackedBytes.of(csv);
            } catch (IOException e) {
                throw ScratchSpace.unavailable(e);
            } catch (DuckDbException e) {
                throw e.toError("reading the rows of " + name()).exception();
            }
        }
        return parquetAsCsv;
    }

    /** Without it, Jackson would write the getters. */
    static final class Serializer extends JsonSerializer<Table> {
        @Override
        public void serialize(Table table, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeStartArray();
            for (Map<String, @Nullable Object> row : table) {
                provider.defaultSerializeValue(row, json);
            }
            json.writeEndArray();
        }
    }
}
