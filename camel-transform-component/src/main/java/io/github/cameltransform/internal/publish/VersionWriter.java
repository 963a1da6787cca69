package io.github.cameltransform.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.record.StoredRecord;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.table.Output;
import io.github.cameltransform.internal.table.TableFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds one table's files to a commit. A file whose bytes are there already is left alone. */
final class VersionWriter {
    private static final Pattern KEPT_CHANGES = Pattern.compile("changes-(\\d{1,18})\\..*");

    private final PublishedFiles files;
    private final Optional<PublishedVersion> last;
    private final Commit commit;
    private final Workspace workspace;
    private final Map<String, String> digests = new LinkedHashMap<>();

    VersionWriter(PublishedFiles files, Optional<PublishedVersion> last, Commit commit, Workspace workspace) {
        this.files = files;
        this.last = last;
        this.commit = commit;
        this.workspace = workspace;
    }

    /** Says whether anything had to be written. */
    boolean write(Output output) throws IOException {
        PublishedFiles.Pair pair = files.of(output.role(), output.summary());
        boolean written = false;
        if (output.rows().isPresent() && !pair.rows().isEmpty()) {
            written = write(
                    pair.rows(),
                    output.rows().get().sha256(),
                    output.rows().get().parquet());
        }
        return write(pair.bytes(), output.summary().sha256(), output.bytes()) || written;
    }

    void write(TableState state) throws IOException {
        String text = state.toText();
        write(files.state(), Sha256.of(text), () -> new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    /** Leaves a file of the last version as a part of this one. */
    void keep(String name) {
        last.map(version -> version.digests().get(name)).ifPresent(digest -> digests.put(name, digest));
    }

    /** Keeps a version's changes, with as much of its record as reading them back takes. */
    void keepChanges(Output changes, StoredRecord record) throws IOException {
        PublishedFiles.Pair pair = files.keptChanges(record.version());
        ObjectNode own = Json.object().put(pair.bytes(), changes.summary().sha256());
        stage(pair.bytes(), changes.bytes().get());
        if (changes.rows().isPresent()) {
            stage(pair.rows(), changes.rows().get().parquet().get());
            own.put(pair.rows(), changes.rows().get().sha256());
        }
        ObjectNode json = Json.object();
        Stream.of("record_version", "options", "table", "changes", "version")
                .forEach(member -> json.set(member, record.json().get(member)));
        stage(
                files.keptChangesRecord(record.version()),
                new StoredRecord(json, List.of()).with("files", own).withChecksum());
    }

    /** Removes the kept changes of every version but these. */
    void retainChanges(long first, long latest) throws IOException {
        Path folder = files.resolve(files.kept(""));
        if (Files.isDirectory(folder)) {
            try (Stream<Path> kept = Files.list(folder)) {
                kept.map(file -> KEPT_CHANGES.matcher(file.getFileName().toString()))
                        .filter(name -> name.matches()
                                && (Long.parseLong(name.group(1)) < first || Long.parseLong(name.group(1)) > latest))
                        .forEach(name -> commit.remove(files.kept(name.group())));
            }
        }
    }

    /** Removes what only the last version had, and writes the record, which goes last and names the files. */
    PublishedVersion finish(StoredRecord record) throws IOException {
        // A table that is published in another format leaves the earlier one where it is.
        Stream<String> earlier = last.stream()
                .flatMap(version -> version.digests().keySet().stream()
                        .filter(name -> !name.equals(version.files().table()) || !digests.containsKey(files.table())));
        Stream.of(
                        earlier.filter(files::owns),
                        files.allRejects().stream(),
                        Stream.of(files.state(), "." + files.name() + ".rows", "." + files.name() + ".rejects.rows"))
                .flatMap(names -> names)
                .distinct()
                .filter(name -> !digests.containsKey(name))
                .forEach(commit::remove);
        StoredRecord whole =
                record.with("files", Json.MAPPER.valueToTree(digests)).withChecksum();
        stage(files.record(), whole);
        return new PublishedVersion(files.directory(), whole);
    }

    private boolean write(String name, String digest, Supplier<InputStream> content) throws IOException {
        digests.put(name, digest);
        boolean there = last.filter(version -> digest.equals(version.digests().get(name)))
                        .isPresent()
                && Files.isRegularFile(files.resolve(name))
                && TableFile.digest(files.resolve(name), workspace).equals(digest);
        if (!there) {
            stage(name, content.get());
        }
        return !there;
    }

    private void stage(String name, StoredRecord record) throws IOException {
        stage(name, new ByteArrayInputStream((record.toJson() + "\n").getBytes(UTF_8)));
    }

    // A private table must not become readable by being replaced, nor through the files beside it.
    private void stage(String name, InputStream content) throws IOException {
        Path model = Stream.of(name, files.table(), files.record())
                .filter(known -> !known.startsWith("."))
                .map(files::resolve)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(files.resolve(files.table()));
        commit.write(name, model, content);
    }
}
