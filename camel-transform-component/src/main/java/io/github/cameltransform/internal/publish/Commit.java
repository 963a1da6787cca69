package io.github.cameltransform.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.io.AtomicReplacement;
import io.github.cameltransform.internal.io.Directories;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Changes files of several tables so that a kill leaves all of the change or none. The new files are synced in a hidden folder,
 * and one rename of a commit file decides. Whoever next holds the tables' locks finishes a commit whose file it finds, and
 * otherwise removes the folder. The commit file is a stored format.
 */
final class Commit implements AutoCloseable {
    private static final int COMMIT_VERSION = 1;
    private static final String SUFFIX = ".commit";

    /** Runs before each operation on the disk, where tests stop the commit. */
    static volatile Runnable beforeOperation = () -> {};

    private final Path directory;
    private final List<String> tables;
    private final Workspace workspace;
    private final List<String> removals = new ArrayList<>();
    private final List<String> writes = new ArrayList<>();
    private boolean decided;

    /** The caller holds the tables' locks, and has finished any commit that names one of them. */
    Commit(Path directory, List<String> tables, Workspace workspace) {
        this.directory = directory;
        this.tables = tables;
        this.workspace = workspace;
    }

    /** A commit that was decided. The files are renamed in order, each from the folder's file of its number. */
    record Pending(Path file, List<String> tables, List<String> removals, List<String> writes) {
        void finish() throws IOException {
            Path directory = file.resolveSibling("");
            Set<Path> changed = new LinkedHashSet<>();
            // Removals come before any rename, since on some disks an old name and a new one can be the same file.
            for (String name :
                    Files.exists(folder(directory, tables.get(0)).resolve("0")) ? removals : List.<String>of()) {
                beforeOperation.run();
                Files.deleteIfExists(directory.resolve(name));
                changed.add(removeEmptyFolders(directory.resolve(name).resolveSibling(""), directory));
            }
            for (int i = 0; i < writes.size(); i++) {
                Path staged = folder(directory, tables.get(0)).resolve(Integer.toString(i));
                Path target = directory.resolve(writes.get(i));
                if (Files.exists(staged)) {
                    beforeOperation.run();
                    Directories.create(target.resolveSibling(""));
                    Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
                }
                for (Path folder = target.getParent();
                        folder != null && folder.startsWith(directory);
                        folder = folder.getParent()) {
                    changed.add(folder);
                }
            }
            changed.forEach(AtomicReplacement::sync);
            beforeOperation.run();
            Files.delete(file);
            // Were the file to come back after a power cut, it would rename the next commit's staged files.
            AtomicReplacement.sync(directory);
            beforeOperation.run();
            ScratchSpace.removeTree(folder(directory, tables.get(0)));
        }

        private static Path removeEmptyFolders(Path folder, Path directory) throws IOException {
            try {
                if (folder.equals(directory) || Files.isSymbolicLink(folder)) {
                    return folder;
                }
                Files.deleteIfExists(folder);
                return removeEmptyFolders(folder.resolveSibling(""), directory);
            } catch (DirectoryNotEmptyException inUse) {
                return folder;
            }
        }
    }

    /** Those that name one of the tables. If the caller holds that one's lock, their writer is dead. */
    static List<Pending> pending(Path directory, Collection<String> tables) throws IOException {
        List<Pending> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, ".*" + SUFFIX)) {
            for (Path file : files) {
                read(file)
                        .filter(commit -> !Collections.disjoint(commit.tables(), tables))
                        .ifPresent(found::add);
            }
        }
        return found;
    }

    /** Removes what a killed run had staged. */
    static void undo(Path directory, String table) throws IOException {
        ScratchSpace.removeTree(folder(directory, table));
    }

    /** The new file is as private as the model, if that exists. */
    void write(String name, Path model, InputStream content) throws IOException {
        beforeOperation.run();
        Path staged = Directories.create(folder(directory, tables.get(0))).resolve(Integer.toString(writes.size()));
        AtomicReplacement.writeSynced(staged, model, directory.resolve(name), workspace.watched(content));
        writes.add(name);
    }

    void remove(String name) {
        if (Files.exists(directory.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
            removals.add(name);
        }
    }

    void apply() throws IOException {
        if (writes.isEmpty()) {
            return;
        }
        for (String name : Stream.concat(removals.stream(), writes.stream()).toList()) {
            requireRoomFor(directory.resolve(name));
        }
        Pending commit = new Pending(directory.resolve("." + tables.get(0) + SUFFIX), tables, removals, writes);
        Path folder = folder(directory, tables.get(0));
        ObjectNode json = Json.object()
                .put("commit_version", COMMIT_VERSION)
                .putPOJO("tables", tables)
                .putPOJO("remove", removals)
                .putPOJO("write", writes);
        beforeOperation.run();
        AtomicReplacement.writeSynced(
                folder.resolve("commit"),
                folder.resolve("0"),
                commit.file(),
                new ByteArrayInputStream(Json.text(json).getBytes(UTF_8)));
        AtomicReplacement.sync(folder);
        // The last moment at which a stop or a timeout counts.
        workspace.checkpoint();
        beforeOperation.run();
        Files.move(folder.resolve("commit"), commit.file(), StandardCopyOption.ATOMIC_MOVE);
        decided = true;
        AtomicReplacement.sync(directory);
        commit.finish();
    }

    @Override
    public void close() throws IOException {
        if (!decided) {
            undo(directory, tables.get(0));
        }
    }

    // Whatever would stop a rename is better found before the commit is decided.
    private void requireRoomFor(Path file) throws IOException {
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("the directory " + file + " is in the way");
        }
        for (Path folder = file.resolveSibling(""); !folder.equals(directory); folder = folder.resolveSibling("")) {
            if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(folder)) {
                throw new FileAlreadyExistsException(folder.toString());
            }
            if (Files.exists(folder) && !Files.isWritable(folder)) {
                throw new AccessDeniedException(folder.toString());
            }
        }
    }

    private static Path folder(Path directory, String table) {
        return directory.resolve("." + table + ".staged");
    }

    private static Optional<Pending> read(Path file) throws IOException {
        JsonNode json;
        try {
            json = Json.MAPPER.readTree(Files.readAllBytes(file));
        } catch (NoSuchFileException | AccessDeniedException finishedOrAnothers) {
            return Optional.empty();
        }
        Function<String, List<String>> names =
                member -> json.path(member).valueStream().map(JsonNode::asText).toList();
        Pending commit = new Pending(file, names.apply("tables"), names.apply("remove"), names.apply("write"));
        Path directory = file.resolveSibling("");
        if (json.path("commit_version").asInt() != COMMIT_VERSION
                || !Stream.of(commit.removals(), commit.writes())
                        .flatMap(List::stream)
                        .allMatch(name -> directory.resolve(name).normalize().startsWith(directory))
                || !commit.tables().stream().allMatch(table -> table.matches("[^./\\\\]+"))) {
            throw new IOException(file + " is no commit that this release can finish");
        }
        return Optional.of(commit);
    }
}
