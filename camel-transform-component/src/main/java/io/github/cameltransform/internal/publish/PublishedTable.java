package io.github.cameltransform.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.io.AtomicReplacement;
import io.github.cameltransform.internal.io.FileBackedBytes;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.Contract;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Encoder;
import io.github.cameltransform.internal.table.Output;
import io.github.cameltransform.internal.table.SealedTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table as it lies in its directory: what is written there, and how it is read back. */
record PublishedTable(PublishedFiles files, DeclaredTable declared, RunOptions options, Workspace workspace) {

    /** The table, if its record has this fingerprint and every file is as it was published. */
    Optional<Table> reopen(String fingerprint, List<Path> sourceFiles) {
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

    Table replaceWith(List<Output> outputs, StoredRecord derived) throws IOException {
        try (AtomicReplacement replacement = new AtomicReplacement()) {
            ObjectNode digests = Json.object();
            for (int i = outputs.size() - 1; i >= 0; i--) {
                Output output = outputs.get(i);
                stage(output, files.of(output.role(), output.rowCount()), replacement, digests);
            }
            StoredRecord record = derived.with("files", digests).withChecksum();
            stage(replacement, files.record(), new ByteArrayInputStream((record.toJson() + "\n").getBytes(UTF_8)));
            // The last moment at which a stop or a timeout counts.
            workspace.checkpoint();
            replacement.commit(files.all());
            return new SealedTable(outputs, record, workspace.detached());
        }
    }

    private Table reopen(StoredRecord record) throws IOException {
        Contract contract = Contract.ofFinished(declared, record.engineTypes());
        List<Output> outputs = new ArrayList<>();
        for (Map.Entry<Output.Role, StoredRecord.Bytes> output :
                record.outputs().entrySet()) {
            outputs.add(reopen(contract.of(output.getKey()), output.getValue(), record));
        }
        return new SealedTable(outputs, record.with("changed", BooleanNode.FALSE), workspace.detached());
    }

    private Output reopen(Contract contract, StoredRecord.Bytes recorded, StoredRecord record) throws IOException {
        PublishedFiles.Pair pair = files.of(contract.role(), recorded.rowCount());
        Optional<FileBackedBytes> rows =
                Encoder.isLossless(contract, options) ? Optional.empty() : Optional.of(intact(pair.rows(), record));
        return new Output(
                contract, options.format(), intact(pair.bytes(), record), recorded.sha256(), recorded.rowCount(), rows);
    }

    // Hashed through the handle that the table keeps, so that a later publish cannot change what it gives.
    private FileBackedBytes intact(Path file, StoredRecord record) throws IOException {
        FileBackedBytes bytes = FileBackedBytes.of(file);
        if (!record.digestOf(file).equals(Optional.of(Sha256.of(workspace.watched(bytes.open()))))) {
            throw new IOException(file + " is not as it was published");
        }
        return bytes;
    }

    private void stage(Output table, PublishedFiles.Pair pair, AtomicReplacement replacement, ObjectNode digests)
            throws IOException {
        if (table.rows().isPresent()) {
            FileBackedBytes rows = table.rows().get();
            stage(replacement, pair.rows(), rows.open());
            digests.put(pair.rows().getFileName().toString(), Sha256.of(rows.open()));
        }
        stage(replacement, pair.bytes(), table.bytes().open());
        digests.put(pair.bytes().getFileName().toString(), table.sha256());
    }

    // A private table must not become readable through the files beside it.
    private void stage(AtomicReplacement replacement, Path file, InputStream content) throws IOException {
        boolean hasOwnPermissions =
                Files.isRegularFile(file) && !file.getFileName().toString().startsWith(".");
        Path model = hasOwnPermissions ? file : files.table().bytes();
        replacement.stage(file, PublishedFiles.partial(file), model, workspace.watched(content));
    }
}
