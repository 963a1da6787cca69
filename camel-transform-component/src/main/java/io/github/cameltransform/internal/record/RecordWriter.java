package io.github.cameltransform.internal.record;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.derive.EngineVersion;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.runtime.Stopwatch;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.SourceIdentity;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredColumn;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes the run record. It is a stored format: a member that changes its meaning needs a new version. */
public record RecordWriter(ObjectNode asked, EngineVersion engine, RunOptions options, Stopwatch stopwatch) {
    static final int RECORD_VERSION = 1;

    public String fingerprint(List<SourceIdentity> sources) {
        return Sha256.of(inputs(sources).toString());
    }

    public ObjectNode write(List<SourceIdentity> identities, OpenSources sources, Outputs derived) {
        ObjectNode json = inputs(identities).put("fingerprint", fingerprint(identities));
        for (int i = 0; i < identities.size(); i++) {
            json.withObject("/sources/" + i).set("dialect", sources.all().get(i).dialect());
        }
        json.put("changed", true)
                .put("verified", options.verify())
                .put("memory_limit", options.limits().memoryBytes())
                .set("table", table(derived));
        derived.rejects().ifPresent(rejects -> putBytes(rejects, json.putObject("rejects")));
        json.set("checks", checks(derived.checks()));
        json.set("timings", stopwatch.toJson());
        Stream.of(sources.warnings(), derived.warnings(), columnWarnings(derived))
                .flatMap(List::stream)
                .forEachOrdered(json.putArray("warnings")::add);
        return json;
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

    private static ObjectNode table(Outputs derived) {
        Contract contract = derived.table().contract();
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
                    .put("null_count", derived.statistics().get(i).nullCount());
            column.description().ifPresent(description -> entry.put("description", description));
        }
        json.set("units", table.units());
        putBytes(derived.table(), json);
        return json;
    }

    private static void putBytes(Output table, ObjectNode json) {
        json.put("row_count", table.rowCount()).put("size", table.size()).put("sha256", table.sha256());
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

    private static List<String> columnWarnings(Outputs derived) {
        List<DeclaredColumn> columns = derived.table().contract().table().columns();
        long rowCount = derived.table().rowCount();
        List<String> warnings = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String column = "column " + columns.get(i).name();
            if (rowCount > 0 && derived.statistics().get(i).nullCount() == rowCount) {
                warnings.add(column + " is NULL in every row");
            }
            if (derived.statistics().get(i).hasYearBefore100()) {
                warnings.add(column + " has a year before 100. If the data has years of two digits, read them with"
                        + " strptime and %y, as in strptime(day, '%y-%m-%d')");
            }
        }
        return warnings;
    }
}
