package io.github.cameltransform.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sandbox.Workspace;
import io.github.cameltransform.internal.source.FoundSources;
import io.github.cameltransform.internal.support.IoFailures;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Sha256;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.Encoder;
import io.github.cameltransform.internal.table.Sealed;
import io.github.cameltransform.internal.table.SealedBytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a table's files in a directory up to date: it rebuilds only if something changed, and replaces only with a good table. */
final class Publisher {
    private final Job job;
    private final Workspace workspace;
    private final PublishedFiles files;

    Publisher(Job job, Path directory) {
        this.job = job;
        this.workspace = job.workspace();
        this.files =
                new PublishedFiles(directory, job.table().name(), job.options().format());
    }

    Job.Outcome refresh() {
        requireAllowed();
        workspace.enter(Stage.PUBLISH);
        try (TableLock lock = TableLock.acquire(files.lock(), job.table().name(), workspace);
                Replacement replacement = new Replacement(files.all(), workspace)) {
            FoundSources sources = job.findSources(Map.of());
            requireApartFrom(sources);
            Optional<Job.Outcome> current = current(sources);
            return current.isPresent() ? current.get() : replace(job.derive(sources), replacement);
        } catch (IOException | InvalidPathException e) {
            throw ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                    .error("table " + job.table().name() + " cannot be published in " + files.directory() + ": "
                            + (e instanceof IOException failure ? IoFailures.inWords(failure) : e.getMessage())
                            + ". Free some space, or set publishTo (--publish-to) to a writable directory.")
                    .exception();
        }
    }

    private void requireAllowed() {
        String name = job.table().name();
        job.options()
                .allowedTables()
                .filter(allowed -> !Names.keys(allowed).contains(Names.key(name)))
                .ifPresent(allowed -> {
                    throw ErrorCode.TRANSFORM_PLAN_INVALID
                            .error("table " + name + " may not be published, as it is not in allowedTables ("
                                    + Names.list(allowed) + "). Add it there, or rename the table.")
                            .withStage(Stage.PUBLISH)
                            .exception();
                });
    }

    private void requireApartFrom(FoundSources sources) throws IOException {
        List<Path> inputs = Stream.concat(sources.filesReadInPlace().stream(), job.recipe().file().stream())
                .toList();
        for (Path output : files.all().stream().filter(Files::exists).toList()) {
            for (Path input : inputs) {
                if (Files.exists(input) && Files.isSameFile(output, input)) {
                    throw ErrorCode.TRANSFORM_SOURCE_INVALID
                            .error(output + " is a source or the recipe of this run, so no output may land on it."
                                    + " Set publishTo (--publish-to) to another directory, or rename the table.")
                            .exception();
                }
            }
        }
    }

    /** The published table, if it is whole and a run would give the same. */
    private Optional<Job.Outcome> current(FoundSources sources) {
        if (!Files.isRegularFile(files.record())) {
            return Optional.empty();
        }
        String fingerprint = new RecordWriter(job).fingerprint(job.identify(sources));
        try (InputStream stored = Files.newInputStream(files.record())) {
            StoredRecord record = new StoredRecord(StoredRecord.read(stored).json(), sources.filesReadInPlace());
            return record.fingerprint().equals(fingerprint) ? Optional.of(reopen(record)) : Optional.empty();
        } catch (IOException | TransformException missingOrDamaged) {
            workspace.checkpoint();
            return Optional.empty();
        }
    }

    private Job.Outcome reopen(StoredRecord record) throws IOException {
        if (record.engineTypes().size() != job.table().columns().size()
                || (Files.exists(files.rejects(1).bytes())
                        && record.digestOf(files.rejects(1).bytes()).isEmpty())) {
            throw new IOException("the files are not those of the record");
        }
        Contract contract = Contract.ofFinished(job.table(), record.engineTypes());
        Optional<Sealed> rejects = Optional.empty();
        if (record.rejects().isPresent()) {
            StoredRecord.Bytes bytes = record.rejects().get();
            rejects = Optional.of(reopen(contract.ofRejects(), files.rejects(bytes.rowCount()), bytes, record));
        }
        return new Job.Outcome(
                reopen(contract, files.table(), record.table(), record),
                rejects,
                record.with("changed", BooleanNode.FALSE));
    }

    private Sealed reopen(Contract contract, PublishedFiles.Pair pair, StoredRecord.Bytes recorded, StoredRecord record)
            throws IOException {
        SealedBytes bytes = intact(pair.bytes(), recorded.sha256());
        Optional<SealedBytes> rows = Encoder.isLossless(contract, job.options())
                ? Optional.empty()
                : Optional.of(intact(pair.rows(), record.digestOf(pair.rows()).orElse("")));
        return new Sealed(contract, job.options().format(), bytes, recorded.sha256(), recorded.rowCount(), rows);
    }

    // Hashed through the handle that the table keeps, so that a later publish cannot change what it gives.
    private SealedBytes intact(Path file, String sha256) throws IOException {
        SealedBytes bytes = SealedBytes.seal(file);
        if (!Sha256.of(workspace.watched(bytes.open())).equals(sha256)) {
            throw new IOException(file + " is not as it was published");
        }
        return bytes;
    }

    // The rejects go first, so that whoever sees the new table finds its own.
    private Job.Outcome replace(Job.Outcome outcome, Replacement replacement) throws IOException {
        workspace.enter(Stage.PUBLISH);
        ObjectNode digests = Json.object();
        if (outcome.rejects().isPresent()) {
            Sealed rejects = outcome.rejects().get();
            stage(rejects, files.rejects(rejects.rowCount()), replacement, digests);
        }
        stage(outcome.table(), files.table(), replacement, digests);
        StoredRecord record = outcome.record().with("files", digests);
        replacement.stage(files.record(), new ByteArrayInputStream((record.toJson() + "\n").getBytes(UTF_8)));
        replacement.commit();
        return new Job.Outcome(outcome.table(), outcome.rejects(), record);
    }

    private static void stage(Sealed table, PublishedFiles.Pair pair, Replacement replacement, ObjectNode digests)
            throws IOException {
        if (table.rows().isPresent()) {
            SealedBytes rows = table.rows().get();
            replacement.stage(pair.rows(), rows.open());
            digests.put(pair.rows().getFileName().toString(), Sha256.of(rows.open()));
        }
        replacement.stage(pair.bytes(), table.bytes().open());
        digests.put(pair.bytes().getFileName().toString(), table.sha256());
    }
}
