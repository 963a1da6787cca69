package io.github.cameltransform.internal.run;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.internal.check.Check;
import io.github.cameltransform.internal.recipe.CheckDefinition;
import io.github.cameltransform.internal.source.OpenSource;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.SourceDigest;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Sha256;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredColumn;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Sealed;
import java.nio.file.Path;
import java.util.List;
import java.util.ResourceBundle;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the run record. It is a stored format: a member that changes its meaning needs a new version. */
record RecordWriter(Recipe recipe, String engineVersion, RunOptions options) {
    private static final int RECORD_VERSION = 1;
    private static final String RELEASE = ResourceBundle.getBundle(RecordWriter.class.getPackageName() + ".release")
            .getString("version");

    private record JsonRecord(String fingerprint, List<String> warnings, List<Path> sourceFiles, ObjectNode json)
            implements RunRecord {
        @Override
        public String toJson() {
            return json.toPrettyString();
        }
    }

    RunRecord write(OpenSources sources, List<SourceDigest> digests, Derived derived, Stopwatch stopwatch) {
        ObjectNode json = Json.object().put("record_version", RECORD_VERSION).put("recipe", recipe.text());
        json.putObject("parameters");
        json.putObject("engine").put("release", RELEASE).put("duckdb", engineVersion);
        json.putObject("options")
                .put("format", options.format().id())
                .put("spreadsheet_safe", options.spreadsheetSafe())
                .put("threads", options.limits().threads());
        json.set("sources", sources(sources.all(), digests));

        // What stands above decides the bytes; what follows comes of them.
        String fingerprint = Sha256.of(json.toString());
        json.put("fingerprint", fingerprint).put("verified", options.verify()).set("table", table(derived));
        derived.rejects().ifPresent(rejects -> putBytes(rejects, json.putObject("rejects")));
        json.set("checks", checks(derived.checks()));
        json.set("timings", stopwatch.toJson());
        List<String> warnings = Stream.of(sources.warnings(), derived.warnings(), emptyColumns(derived))
                .flatMap(List::stream)
                .toList();
        warnings.forEach(json.putArray("warnings")::add);
        return new JsonRecord(fingerprint, warnings, sources.filesReadInPlace(), json);
    }

    private static ArrayNode sources(List<OpenSource> sources, List<SourceDigest> digests) {
        ArrayNode json = Json.MAPPER.createArrayNode();
        for (int i = 0; i < sources.size(); i++) {
            json.addObject()
                    .put("name", sources.get(i).definition().name())
                    .put("sha256", digests.get(i).sha256())
                    .put("size", digests.get(i).size())
                    .set("dialect", sources.get(i).dialect());
        }
        return json;
    }

    private static ObjectNode table(Derived derived) {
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
                    .put("null_count", derived.nullCounts().get(i));
            column.description().ifPresent(description -> entry.put("description", description));
        }
        json.set("units", table.units());
        putBytes(derived.table(), json);
        return json;
    }

    private static void putBytes(Sealed table, ObjectNode json) {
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

    private static List<String> emptyColumns(Derived derived) {
        List<DeclaredColumn> columns = derived.table().contract().table().columns();
        long rowCount = derived.table().rowCount();
        return IntStream.range(0, columns.size())
                .filter(i -> rowCount > 0 && derived.nullCounts().get(i) == rowCount)
                .mapToObj(i -> "column " + columns.get(i).name() + " is NULL in every row")
                .toList();
    }
}
