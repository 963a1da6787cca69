package io.github.cameltransform.internal.record;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.derive.EngineVersion;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.runtime.Stopwatch;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredColumn;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes the run record. It is a stored format: a member that changes its meaning needs a new version. */
public record RecordWriter(ObjectNode asked, EngineVersion engine, RunOptions options, List<Path> sourceFiles) {
    static final int RECORD_VERSION = 1;

    public static RecordWriter of(Request request) {
        return new RecordWriter(
                request.plan().toJson(request.arguments()),
                request.engine(),
                request.options(),
                request.sources().filesReadInPlace());
    }

    public String fingerprint(List<SourceIdentity> sources) {
        return Sha256.of(inputs(sources).toString());
    }

    /** The warnings are the caller's own, and follow those of the outputs. */
    public StoredRecord write(Outputs outputs, List<String> warnings, Stopwatch stopwatch) {
        List<SourceIdentity> identities =
                outputs.sources().stream().map(Outputs.Source::identity).toList();
        ObjectNode json = inputs(identities).put("fingerprint", fingerprint(identities));
        for (int i = 0; i < identities.size(); i++) {
            json.withObject("/sources/" + i)
                    .set("dialect", outputs.sources().get(i).dialect());
        }
        json.put("changed", true)
                .put("verified", options.verify())
                .put("memory_limit", options.limits().memoryBytes())
                .set("table", table(outputs));
        outputs.all()
                .forEach(output -> json.withObjectProperty(output.role().id())
                        .put("row_count", output.rowCount())
                        .put("size", output.size())
                        .put("sha256", output.sha256()));
        json.set("checks", checks(outputs.checks()));
        json.set("timings", stopwatch.toJson());
        Stream.concat(outputs.warnings().stream(), warnings.stream()).forEachOrdered(json.putArray("warnings")::add);
        return new StoredRecord(json, sourceFiles);
    }

    /** All that decides the bytes. The rest of the record comes of it. */
    private ObjectNode inputs(List<SourceIdentity> sources) {
        ObjectNode json = Json.object().put("record_version", RECORD_VERSION).setAll(asked);
        json.putObject("engine").put("release", engine.release()).put("duckdb", engine.duckdb());
        json.putObject("options")
                .put("format", options.format().id())
                .put("spreadsheet_safe", options.spreadsheetSafe())
                .put("threads", options.limits().threads());
        ArrayNode list = json.putArray("sources");
        for (SourceIdentity source : sources) {
            list.addObject()
                    .put("name", source.name())
                    .put("sha256", source.digest().sha256())
                    .put("size", source.digest().size())
                    .set("read_as", source.readAs());
        }
        return json;
    }

    private static ObjectNode table(Outputs outputs) {
        Contract contract = outputs.table().contract();
        DeclaredTable table = contract.table();
        ObjectNode json = Json.object().put("name", table.name());
        table.description().ifPresent(description -> json.put("description", description));
        table.grain().forEach(json.putArray("grain")::add);
        ArrayNode columns = json.putArray("columns");
        for (int i = 0; i < table.columns().size(); i++) {
            DeclaredColumn column = table.columns().get(i);
            ObjectNode entry = columns.addObject()
                    .put("name", column.name())
                    .put("type", column.type().id())
                    .put("engine_type", contract.columns().get(i).engineType())
                    .put("nullable", column.nullable())
                    .put("null_count", outputs.statistics().get(i).nullCount());
            column.description().ifPresent(description -> entry.put("description", description));
        }
        json.set("units", table.units());
        return json;
    }

    private static ArrayNode checks(List<Check.Result> results) {
        ArrayNode json = Json.MAPPER.createArrayNode();
        for (Check.Result result : results) {
            CheckDefinition check = result.check().definition();
            json.addObject()
                    .put("assert", check.assertion())
                    .put("on_failure", check.onFailure().id())
                    .put("failures", result.failures());
        }
        return json;
    }
}
