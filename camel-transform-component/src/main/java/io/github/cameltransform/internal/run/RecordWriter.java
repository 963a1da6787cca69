package io.github.cameltransform.internal.run;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunRecord;
import io.github.cameltransform.internal.source.OpenSource;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.source.SourceDigest;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Sha256;
import io.github.cameltransform.internal.table.DeclaredColumn;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Derived;
import java.nio.file.Path;
import java.util.List;
import java.util.ResourceBundle;
import java.util.stream.IntStream;

/** Writes the run record. It is a stored format: a member that changes its meaning needs a new version. */
record RecordWriter(Recipe recipe, String engineVersion, RunOptions options) {
    private static final int RECORD_VERSION = 1;
    private static final String RELEASE = ResourceBundle.getBundle(RecordWriter.class.getPackageName() + ".release")
            .getString("version");

    private record Written(String fingerprint, List<String> warnings, List<Path> sourceFiles, ObjectNode json)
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
                .put("threads", options.limits().threads());
        json.set("sources", sources(sources.all(), digests));

        // What stands above decides the bytes; what follows comes of them.
        String fingerprint = Sha256.of(json.toString());
        json.put("fingerprint", fingerprint).put("verified", options.verify()).set("table", table(derived));
        json.set("checks", checks(derived));
        json.set("timings", stopwatch.toJson());
        List<String> warnings = warnings(derived);
        warnings.forEach(json.putArray("warnings")::add);
        return new Written(
                fingerprint,
                warnings,
                sources.all().stream()
                        .flatMap(source -> source.readInPlace().stream())
                        .toList(),
                json);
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
        DeclaredTable table = derived.contract().table();
        ObjectNode json = Json.object().put("name", table.name());
        table.description().ifPresent(description -> json.put("description", description));
        table.grain().forEach(json.putArray("grain")::add);
        ArrayNode columns = json.putArray("columns");
        for (int i = 0; i < table.columns().size(); i++) {
            DeclaredColumn column = table.columns().get(i);
            ObjectNode entry = columns.addObject()
                    .put("name", column.name())
                    .put("type", column.type().id())
                    .put("engine_type", derived.contract().columns().get(i).engineType())
                    .put("nullable", column.nullable())
                    .put("null_count", derived.nullCounts().get(i));
            column.description().ifPresent(description -> entry.put("description", description));
        }
        json.set("units", table.units());
        return json.put("row_count", derived.rowCount())
                .put("size", derived.size())
                .put("sha256", derived.sha256());
    }

    private static ArrayNode checks(Derived derived) {
        ArrayNode json = Json.MAPPER.createArrayNode();
        List<DeclaredColumn> columns = derived.contract().table().columns();
        for (int i = 0; i < columns.size(); i++) {
            if (!columns.get(i).nullable()) {
                json.addObject()
                        .put("assert", "no_nulls(" + columns.get(i).name() + ")")
                        .put("on_failure", "fail")
                        .put("failures", derived.nullCounts().get(i));
            }
        }
        return json;
    }

    private static List<String> warnings(Derived derived) {
        List<DeclaredColumn> columns = derived.contract().table().columns();
        return IntStream.range(0, columns.size())
                .filter(i -> derived.rowCount() > 0 && derived.nullCounts().get(i) == derived.rowCount())
                .mapToObj(i -> "column " + columns.get(i).name() + " is NULL in every row")
                .toList();
    }
}
