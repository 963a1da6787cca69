package io.github.cameltransform.internal.run;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.source.SourceIdentity;
import io.github.cameltransform.internal.support.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives a recorded table again, and says why if it is not the same. */
record Replay(StoredRecord recorded) {

    /** The record decides the bytes. The caller says where the data is, and keeps the ceilings. */
    RunOptions options(RunOptions callers) {
        int threads = Math.min(recorded.threads(), callers.limits().threads());
        return (recorded.spreadsheetSafe() ? callers.withSpreadsheetSafety() : callers.withoutSpreadsheetSafety())
                .withFormat(recorded.format())
                .withLimits(callers.limits().withThreads(threads));
    }

    Job.Outcome run(Job job) {
        StoredRecord.Bytes table = recorded.table();
        Optional<StoredRecord.Bytes> rejects = recorded.rejects();
        Engine engine = recorded.engine();
        FoundSources found = job.findSources(recorded.readings());
        requireSameSources(job.identify(found));
        Job.Outcome again = job.derive(found);
        StoredRecord replayed = again.record();
        if (table.equals(replayed.table()) && rejects.equals(replayed.rejects())) {
            return again;
        }
        String difference = table.equals(replayed.table())
                ? "the rejects are not the recorded ones"
                : "the table has " + describe(replayed.table()) + ", and was recorded with " + describe(table);
        if (!engine.equals(job.engine())) {
            throw mismatch(
                            "ENGINE_DIFFERS",
                            "the engine version differs: the record is from " + engine + ", and this is " + job.engine()
                                    + ". The sources are the same, but " + difference + ". Replay it on that release.")
                    .exception();
        }
        String cure = recorded.threads() > 1
                ? "It was derived on " + recorded.threads() + " threads, where float sums depend on row order."
                : "Check that the record has not been edited.";
        throw mismatch(
                        "RESULT_DIFFERS",
                        "only the result differs: from the same sources and engine version, " + difference + ". "
                                + cure)
                .exception();
    }

    private void requireSameSources(List<SourceIdentity> now) {
        Map<String, SourceIdentity> then = new HashMap<>();
        recorded.sources().forEach(source -> then.put(source.name(), source));
        List<String> changed = now.stream()
                .filter(source -> !isSame(source, then.get(source.name())))
                .map(SourceIdentity::name)
                .toList();
        if (!changed.isEmpty()) {
            throw mismatch(
                            "SOURCE_DIFFERS",
                            (changed.size() == 1
                                            ? "source " + changed.get(0) + " differs"
                                            : "sources " + Names.list(changed) + " differ")
                                    + " from what was recorded. Supply the data that the record's sha256 names.")
                    .withSource(changed.get(0))
                    .exception();
        }
    }

    // A collection's digest does not cover the names of its pages, nor that of Java rows their columns.
    private static boolean isSame(SourceIdentity now, @Nullable SourceIdentity then) {
        return then != null
                && now.digest().equals(then.digest())
                && Stream.of("pages", "columns")
                        .allMatch(names ->
                                now.readAs().path(names).equals(then.readAs().path(names)));
    }

    private static String describe(StoredRecord.Bytes bytes) {
        return bytes.rowCount() + " rows and the SHA-256 " + bytes.sha256();
    }

    private static TransformError mismatch(String reason, String detail) {
        return ErrorCode.TRANSFORM_REPLAY_MISMATCH.error(detail).withReason(reason);
    }
}
