package io.github.cameltransform.internal.publish;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.derive.LastVersion;
import io.github.cameltransform.internal.derive.Outputs;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.io.IoFailures;
import io.github.cameltransform.internal.recipe.TableOptions;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.DeclaredTable;
import io.github.cameltransform.internal.table.Output;
import io.github.cameltransform.internal.table.Role;
import io.github.cameltransform.internal.table.TableFile;
import io.github.cameltransform.internal.table.TableResult;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one run does to one published table, whose lock it holds. */
final class TableUpdate {
    private static final Logger LOG = LoggerFactory.getLogger(TableUpdate.class);

    private final PublishedFiles files;
    private final DeclaredTable table;
    private final RunOptions options;
    private final Workspace workspace;
    private final KeptChanges keptChanges;
    private final List<String> warnings = new ArrayList<>();
    private final Optional<PublishedVersion> last;
    private final boolean startsAgain;
    private final Optional<Admission> admission;
    private final Optional<TableState.Taken> repeated;

    TableUpdate(Path directory, DeclaredTable table, Request request, Workspace workspace) {
        this.files =
                new PublishedFiles(directory, table.name(), request.options().format());
        this.table = table;
        this.options = request.options();
        this.workspace = workspace;
        this.keptChanges = new KeptChanges(files, table, workspace);
        this.last =
                PublishedVersion.read(files, files.record(), request.sources().filesReadInPlace());
        boolean hasState = table.options().remembers()
                || options.version().isPresent()
                || Files.exists(files.resolve(files.state()))
                || last.filter(version -> version.digests().containsKey(files.state()))
                        .isPresent();
        Optional<Batch> batch = hasState ? Optional.of(Batch.of(request, workspace)) : Optional.empty();
        this.startsAgain =
                options.fullRefresh() && batch.filter(this::isRepeatedRefresh).isEmpty();
        this.admission =
                batch.map(known -> Admission.of(table, startsAgain ? TableState.EMPTY : readState(), known, request));
        this.repeated = admission.flatMap(Admission::repeated);
        if (!isStale() && repeated.isEmpty()) {
            admission.ifPresent(known -> known.withVersion(List.of()));
        }
    }

    boolean isStale() {
        return admission.filter(Admission::isStale).isPresent();
    }

    boolean isRepeat() {
        return repeated.isPresent();
    }

    boolean remembers() {
        return table.options().remembers();
    }

    boolean isPublished() {
        return last.isPresent();
    }

    /** The table, if it is replaced as a whole, its record has this fingerprint, and every file is as it was published. */
    Optional<TableResult> upToDate(Supplier<String> fingerprint) {
        // A new id must be noted, whatever its rows.
        if (last.isEmpty()
                || startsAgain
                || table.options().mode() != TableOptions.Mode.REPLACE
                || (remembers() && options.batchId().isPresent())) {
            return Optional.empty();
        }
        PublishedVersion version = last.get();
        if (!version.record().fingerprint().equals(fingerprint.get())
                || files.allRejects().stream()
                        .anyMatch(name -> !version.digests().containsKey(name) && Files.exists(files.resolve(name)))) {
            return Optional.empty();
        }
        try {
            for (Output.Summary part : table.isPartitioned() ? version.record().parts() : List.<Output.Summary>of()) {
                for (String name : version.filesOf(Role.TABLE, part).toList()) {
                    version.requireIntact(name, workspace);
                }
            }
            List<Output> outputs = version.reopen(workspace);
            outputs.addAll(version.reopenRejected(workspace));
            keptChanges(admission
                            .filter(Admission::isLatest)
                            .flatMap(known -> known.state().latest()))
                    .ifPresent(outputs::add);
            return Optional.of(result(version, outputs, version.record().with("changed", BooleanNode.FALSE)));
        } catch (IOException missingOrDamaged) {
            return Optional.empty();
        }
    }

    /** The published version, for a run that is a repeat or is stale. */
    TableResult unchanged(boolean stale) {
        PublishedVersion version = last.orElseThrow();
        List<Output> outputs = readingLastVersion(() -> version.reopen(workspace));
        keptChanges(repeated).ifPresent(outputs::add);
        try {
            outputs.addAll(
                    isRepeat() && admission.orElseThrow().isLatest() ? version.reopenRejected(workspace) : List.of());
        } catch (IOException takenAway) {
            LOG.debug("The rejected rows of table {} are no longer as they were published", table.name(), takenAway);
        }
        if (isRepeat() && options.batchId().isEmpty() && table.options().mode() == TableOptions.Mode.APPEND) {
            warnings.add(
                    "a batch with the same data was appended before, so this one was not. If equal batches are meant, give each an id (transform_batch_id, --batch-id)");
            LOG.warn("table {}: {}", table.name(), warnings.get(0));
        }
        StoredRecord record =
                version.record().with("changed", BooleanNode.FALSE).with("warnings", Json.MAPPER.valueToTree(warnings));
        return result(version, outputs, stale ? record.with("stale", BooleanNode.TRUE) : record);
    }

    /** Stores a later version of rows that are there already. */
    void advance(Commit commit) throws IOException {
        Optional<TableState> advanced = admission
                .filter(known -> !known.isStale())
                .flatMap(known ->
                        Optional.of(known.withVersionOfRepeat()).filter(state -> !state.equals(known.state())));
        if (advanced.isPresent()) {
            VersionWriter writer = new VersionWriter(last.orElseThrow().files(), last, commit, workspace);
            last.get().digests().keySet().forEach(writer::keep);
            writer.write(advanced.get());
            writer.finish(last.get().record());
        }
    }

    /** @param kept whether the table is to stay as it is */
    Optional<LastVersion> lastVersion(boolean kept) {
        if (last.isEmpty() || (!kept && !remembers())) {
            return Optional.of(LastVersion.NONE).filter(any -> remembers());
        }
        PublishedVersion version = last.get();
        if (startsAgain) {
            return Optional.of(discarded(version));
        }
        Set<String> newer = admission
                .map(known -> known.newerPartitions(version.record().parts().stream()
                        .map(Output.Summary::partition)
                        .toList()))
                .orElse(Set.of());
        return Optional.of(new LastVersion(
                kept ? LastVersion.Use.KEEP : LastVersion.Use.EXTEND,
                Optional.of(version.contract()),
                version.parts(),
                version.deletions(),
                Evolution.needsRewrite(version, table, options),
                newer));
    }

    /** Adds the outputs to the commit, and gives what the caller gets once that is made. */
    TableResult stage(Outputs.OfTable outputs, StoredRecord derived, Commit commit) throws IOException {
        List<Output.Summary> untouched =
                outputs.step().map(Outputs.VersionStep::untouched).orElse(List.of());
        List<String> ofBatch =
                outputs.step().map(Outputs.VersionStep::partitionsOfBatch).orElse(List.of());
        Set<String> newer =
                admission.map(known -> known.newerPartitions(ofBatch)).orElse(Set.of());
        if (!ofBatch.isEmpty() && newer.containsAll(ofBatch)) {
            return unchanged(true);
        }
        ofBatch.stream()
                .filter(newer::contains)
                .forEach(partition ->
                        warnings.add("partition " + partition + " has a later version, and stays as it is"));
        Optional<TableState> versioned = admission.map(known -> known.withVersion(ofBatch));
        if (remembers() && !startsAgain && last.isPresent()) {
            requireReplacedIntact(last.get(), Set.copyOf(untouched));
        }

        VersionWriter writer = new VersionWriter(files, last, commit, workspace);
        for (Output output : of(outputs, Role.REJECTS, Role.PROBLEMS, Role.DELETIONS)) {
            writer.write(output);
        }
        boolean filesChanged = last.filter(version ->
                        version.record().parts().size() == outputs.files().size())
                .isEmpty();
        for (Output output : of(outputs, Role.TABLE)) {
            filesChanged |= writer.write(output);
        }
        untouched.forEach(part -> last.orElseThrow().filesOf(Role.TABLE, part).forEach(writer::keep));

        StoredRecord record = derived.with(
                "warnings",
                Json.MAPPER.valueToTree(Stream.concat(derived.warnings().stream(), warnings.stream())
                        .toList()));
        List<Output> answer = new ArrayList<>(outputs.all());
        if (remembers()) {
            Admission known = admission.orElseThrow();
            long before = last.map(version -> version.record().version()).orElse(0L);
            boolean rowsChanged =
                    outputs.step().flatMap(Outputs.VersionStep::rowsChanged).orElse(filesChanged);
            long number = rowsChanged || before == 0 ? before + 1 : before;
            record = record.with("version", LongNode.valueOf(number))
                    .with("changed", BooleanNode.valueOf(rowsChanged || filesChanged));
            long oldest = table.options().changes() && !startsAgain
                    ? number - table.options().keepChanges() + 1
                    : number + 1;
            keptChanges.removeUnless(version -> version >= oldest && version <= before, commit);
            record = stageChanges(of(outputs, Role.CHANGES).stream().findFirst(), number > before, record, writer);
            if (!rowsChanged && known.isLatest()) {
                // It was derived again only to learn that it is a repeat.
                keptChanges(known.state().latest())
                        .ifPresent(changes ->
                                answer.replaceAll(output -> output.role() == Role.CHANGES ? changes : output));
                writer.write(versioned.orElseThrow());
            } else {
                writer.write(versioned
                        .orElseThrow()
                        .with(
                                new TableState.Taken(
                                        known.batch().key(),
                                        known.batch().data(),
                                        known.batch().supplied(),
                                        number > before ? number : 0,
                                        startsAgain),
                                table.options().keepBatches()));
            }
        } else {
            keptChanges.removeUnless(version -> false, commit);
            if (versioned.filter(state -> !state.versions().isEmpty()).isPresent()) {
                writer.write(new TableState(false, versioned.get().versions(), ""));
            }
        }
        PublishedVersion published = writer.finish(record);
        untouched.forEach(part -> answer.add(published.whenRead(part)));
        answer.sort(Comparator.comparing(output -> output.summary().partition()));
        return new Outputs.OfTable(outputs.contract(), answer, Optional.empty(), List.of(), List.of())
                .toResult(options, published.record(), workspace);
    }

    /** The published changes are the latest version's, so a run that makes none leaves them. */
    private StoredRecord stageChanges(
            Optional<Output> changes, boolean newVersion, StoredRecord record, VersionWriter writer)
            throws IOException {

        if (changes.isEmpty()) {
            return record;
        }
        String name = files.of(Role.CHANGES, changes.get().summary()).bytes();
        if (!newVersion && !startsAgain && last.orElseThrow().digests().containsKey(name)) {
            writer.keep(name);
            return record.with("changes", last.get().record().json().path("changes"));
        }
        writer.write(changes.get());
        if (newVersion) {
            keptChanges.add(changes.get(), record, writer);
        }
        return record;
    }

    private static List<Output> of(Outputs.OfTable outputs, Role... roles) {
        return outputs.all().stream()
                .filter(output -> List.of(roles).contains(output.role()))
                .toList();
    }

    /** The derivation has hashed the files that it read, but not those that they stand in for. */
    private void requireReplacedIntact(PublishedVersion version, Set<Output.Summary> untouched) {
        readingLastVersion(() -> {
            for (Output.Summary part : version.record().parts()) {
                List<String> names = version.filesOf(Role.TABLE, part).toList();
                if (!untouched.contains(part) && names.size() > 1) {
                    version.requireIntact(names.get(0), workspace);
                }
            }
            return version;
        });
    }

    /** Throws unless the last version is there to build on, and fits the table. */
    private TableState readState() {
        Path file = files.resolve(files.state());
        Optional<String> digest = last.map(version -> version.digests().get(files.state()));
        TableState state = digest.isEmpty() && !Files.exists(file)
                ? TableState.EMPTY
                : readingLastVersion(() -> {
                    if (digest.isPresent()) {
                        last.orElseThrow().requireIntact(files.state(), workspace);
                    }
                    return TableState.parse(Files.readString(file));
                });
        if (last.isEmpty()) {
            boolean hadVersion = Stream.of(files.record(), table.isPartitioned() ? table.name() : files.table())
                    .map(files::resolve)
                    .anyMatch(TableUpdate::holdsAnything);
            if (state.remembers()
                    || (remembers() && hadVersion)
                    || state.versionOf("")
                            .filter(known -> options.version()
                                    .filter(own -> BatchVersion.parse(own, "").isLowerThan(known))
                                    .isPresent())
                            .isPresent()) {
                throw LastVersion.damaged(
                        table.name(), "its record " + files.resolve(files.record()) + " is missing or damaged");
            }
            return state;
        }
        if (state.remembers() && digest.isEmpty()) {
            throw LastVersion.damaged(table.name(), "its record is not the one that goes with " + file);
        }
        Evolution.obstacle(last.get(), table, options.format()).ifPresent(change -> {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error(
                            "table " + table.name() + " cannot build on its published version: " + change
                                    + ". Undo that, or start again from this batch with a full refresh (--full-refresh, or the variable transform_full_refresh).")
                    .withStage(Stage.PUBLISH)
                    .exception();
        });
        return !remembers()
                ? state
                : readingLastVersion(() -> {
                    last.get().requirePresent(workspace);
                    return state;
                });
    }

    private static boolean holdsAnything(Path path) {
        String[] children = path.getFileSystem().equals(FileSystems.getDefault())
                ? path.toFile().list()
                : null;
        return children == null ? Files.exists(path) : children.length > 0;
    }

    // Starting again a second time would lose the batches that came since.
    private boolean isRepeatedRefresh(Batch batch) {
        try {
            return batch.id().isPresent()
                    && readState()
                            .find(batch.key())
                            .filter(taken -> taken.fullRefresh() && taken.data().equals(batch.data()))
                            .isPresent();
        } catch (TransformException whatARefreshMends) {
            workspace.checkpoint();
            return false;
        }
    }

    private LastVersion discarded(PublishedVersion version) {
        try {
            for (LastVersion.Part part : version.parts()) {
                if (!TableFile.digest(part.rows(), workspace).equals(part.sha256())) {
                    throw new IOException(part.rows() + " is not as it was published");
                }
            }
            return new LastVersion(
                    LastVersion.Use.DISCARD,
                    Optional.of(version.contract()),
                    version.parts(),
                    Optional.empty(),
                    true,
                    Set.of());
        } catch (IOException e) {
            if (table.options().changes()) {
                warnings.add("the changes are all inserts, because the discarded version cannot be read: "
                        + IoFailures.describe(e));
            }
            return LastVersion.NONE;
        }
    }

    private Optional<Output> keptChanges(Optional<TableState.Taken> batch) {
        return batch.flatMap(keptChanges::of);
    }

    private TableResult result(PublishedVersion version, List<Output> outputs, StoredRecord record) {
        Set<Role> roles = Stream.of(Role.TABLE, Role.REJECTS, Role.PROBLEMS, Role.CHANGES)
                .filter(role -> role == Role.CHANGES
                        ? table.options().changes()
                        : record.output(role).isPresent())
                .collect(Collectors.toSet());
        return new TableResult(
                version.contract(), record.encodingOn(options), outputs, roles, record, workspace.detached());
    }

    private interface Read<T> {
        T run() throws IOException;
    }

    private <T> T readingLastVersion(Read<T> read) {
        try {
            return read.run();
        } catch (IOException e) {
            throw LastVersion.damaged(table.name(), IoFailures.describe(e));
        }
    }
}
