package io.github.cameltransform.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.SealedBytes;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.pipeline.Job;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Encoder;
import io.github.cameltransform.internal.table.Output;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A table as it lies in its directory: what is written there, and how it is read back. */
record PublishedTable(PublishedFiles files, DeclaredTable declared, RunOptions options, Workspace workspace) {

    /** The table, if its record has this fingerprint and every file is as it was published. */
    Optional<Job.Outcome> reopen(String fingerprint, List<Path> sourceFiles) {
        try (InputStream stored = Files.newInputStream(files.record())) {
            StoredRecord record = new StoredRecord(StoredRecord.read(stored).json(), sourceFiles);
            boolean current = record.isIntact()
                    && record.fingerprint().equals(fingerprint)
                    && files.allRejects().stream()
                            .allMatch(file -> record.digestOf(file).isPresent() || !Files.exists(file));
            return current ? Optional.of(reopen(record)) : Optional.empty();
        } catch (IOException | TransformException missingOrDamaged) {
            workspace.checkpoint();
            return Optional.empty();
        }
    }

    Job.Outcome replaceWith(Job.Outcome outcome, AtomicReplacement replacement) throws IOException {
        ObjectNode digests = Json.object();
        if (outcome.rejects().isPresent()) {
            Output rejects = outcome.rejects().get();
            stage(rejects, files.rejects(rejects.rowCount()), replacement, digests);
        }
        stage(outcome.table(), files.table(), replacement, digests);
        StoredRecord record = outcome.record().with("files", digests).withChecksum();
        replacement.stage(files.record(), new ByteArrayInputStream((record.toJson() + "\n").getBytes(UTF_8)));
        replacement.commit();
        return new Job.Outcome(outcome.table(), outcome.rejects(), record);
    }

    private Job.Outcome reopen(StoredRecord record) throws IOException {
        Contract contract = Contract.ofFinished(declared, record.engineTypes());
        Optional<Output> rejects = Optional.empty();
        if (record.rejects().isPresent()) {
            StoredRecord.Bytes bytes = record.rejects().get();
            rejects = Optional.of(reopen(contract.ofRejects(), files.rejects(bytes.rowCount()), bytes, record));
        }
        return new Job.Outcome(
                reopen(contract, files.table(), record.table(), record),
                rejects,
                record.with("changed", BooleanNode.FALSE));
    }

    private Output reopen(Contract contract, PublishedFiles.Pair pair, StoredRecord.Bytes recorded, StoredRecord record)
            throws IOException {
        Optional<SealedBytes> rows =
                Encoder.isLossless(contract, options) ? Optional.empty() : Optional.of(intact(pair.rows(), record));
        return new Output(
                contract, options.format(), intact(pair.bytes(), record), recorded.sha256(), recorded.rowCount(), rows);
    }

    // Hashed through the handle that the table keeps, so that a later publish cannot change what it gives.
    private SealedBytes intact(Path file, StoredRecord record) throws IOException {
        SealedBytes bytes = SealedBytes.seal(file);
        if (!record.digestOf(file).equals(Optional.of(Sha256.of(workspace.watched(bytes.open()))))) {
            throw new IOException(file + " is not as it was published");
        }
        return bytes;
    }

    private static void stage(Output table, PublishedFiles.Pair pair, AtomicReplacement replacement, ObjectNode digests)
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
