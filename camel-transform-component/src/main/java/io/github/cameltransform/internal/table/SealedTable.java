package io.github.cameltransform.internal.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.github.cameltransform.api.Column;
import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.io.ScratchSpace;
import io.github.cameltransform.internal.io.SealedBytes;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.DuckDbException;
import io.github.cameltransform.internal.sandbox.FileAccess;
import io.github.cameltransform.internal.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private final Output sealed;
    private final Optional<Table> rejects;
    private final RunRecord runRecord;
    private final Supplier<Workspace> workspaces;
    private @Nullable SealedBytes parquetAsCsv;

    /** The workspaces are for DuckDB to read Parquet back in, should anyone ask for its rows. */
    public SealedTable(Output sealed, Optional<Output> rejects, RunRecord runRecord, Supplier<Workspace> workspaces) {
        this.sealed = sealed;
        this.rejects = rejects.map(rows -> new SealedTable(rows, Optional.empty(), runRecord, workspaces));
        this.runRecord = runRecord;
        this.workspaces = workspaces;
    }

    @Override
    public String name() {
        return sealed.contract().table().name();
    }

    @Override
    public List<Column> columns() {
        return List.copyOf(sealed.contract().table().columns());
    }

    /** The columns' types in DuckDB, with the precision and scale of decimals. */
    public List<String> engineTypes() {
        return sealed.contract().columns().stream()
                .map(Contract.Bound::finishedType)
                .toList();
    }

    @Override
    public long rowCount() {
        return sealed.rowCount();
    }

    @Override
    public TableFormat format() {
        return sealed.format();
    }

    @Override
    public long size() {
        return sealed.size();
    }

    @Override
    public String sha256() {
        return sealed.sha256();
    }

    @Override
    public RunRecord runRecord() {
        return runRecord;
    }

    @Override
    public Optional<Table> rejects() {
        return rejects;
    }

    @Override
    public InputStream openStream() {
        return sealed.bytes().open();
    }

    @Override
    public Iterator<Map<String, @Nullable Object>> iterator() {
        List<DeclaredColumn> columns = sealed.contract().table().columns();
        Stream<List<@Nullable String>> cells = sealed.parquet()
                .map(parquet -> WrittenCells.ofCsv(asCsv(parquet).open()))
                .orElseGet(() -> format() == TableFormat.CSV
                        ? WrittenCells.ofCsv(openStream())
                        : WrittenCells.ofJson(openStream()));
        return cells.<Map<String, @Nullable Object>>map(row -> new Row(columns, row))
                .iterator();
    }

    @Override
    public String toString() {
        return "Table[" + name() + ", " + rowCount() + " rows, " + format().id() + "]";
    }

    // All at once, not through an open query: nobody closes an iterator.
    private synchronized SealedBytes asCsv(SealedBytes parquet) {
        if (parquetAsCsv == null) {
            try (Workspace workspace = workspaces.get()) {
                Sandbox sandbox = workspace.sandboxes().open(FileAccess.NOTHING);
                FinishedRows rows = new FinishedRows(sealed.contract(), sandbox.file("table"), rowCount());
                Path csv = sandbox.file("rows");
                Files.copy(parquet.open(), rows.file());
                new TableSql(sealed.contract())
                        .convert(rows, TableFormat.CSV, csv)
                        .runIn(sandbox);
                parquetAsCsv = SealedBytes.seal(csv);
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
