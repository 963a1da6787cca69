package io.github.cameltransform.internal.publish;

import io.github.cameltransform.internal.runtime.Workspace;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces some files of one directory, each in one step. All are on the disk in full before the first is renamed, so a
 * disk that fills changes none. The caller holds the lock on them.
 */
final class AtomicReplacement implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AtomicReplacement.class);
    private static final int BUFFER_BYTES = 256 << 10;

    private final List<Path> files;
    private final Path model;
    private final Workspace workspace;
    private final Set<Path> staged = new HashSet<>();

    /** The files are in the order in which they change. A new one is as private as the model, if that exists. */
    AtomicReplacement(List<Path> files, Path model, Workspace workspace) {
        this.files = files;
        this.model = model;
        this.workspace = workspace;
    }

    /** Removes what a killed process had written of the files. */
    static void sweep(List<Path> files) throws IOException {
        for (Path file : files) {
            Files.deleteIfExists(partial(file));
        }
    }

    void stage(Path file, InputStream content) throws IOException {
        staged.add(file);
        try (FileChannel channel =
                FileChannel.open(partial(file), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            keepPermissions(file);
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
            workspace.watched(content).transferTo(out);
            out.flush();
            channel.force(true);
        }
    }

    /** Renames the staged files, and removes the others. Once it has begun, a stop or a timeout no longer counts. */
    void commit() throws IOException {
        for (Path file : files) {
            if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException("the directory " + file + " is in the way");
            }
        }
        workspace.checkpoint();
        for (Path file : files) {
            if (staged.contains(file)) {
                Files.move(partial(file), file, StandardCopyOption.ATOMIC_MOVE);
                staged.remove(file);
            } else {
                Files.deleteIfExists(file);
            }
        }
        syncDirectory();
    }

    @Override
    public void close() throws IOException {
        for (Path file : staged) {
            Files.deleteIfExists(partial(file));
        }
    }

    // So that the renames outlast a power cut, as the message that asked for them is about to be acknowledged.
    private void syncDirectory() {
        Path directory = files.get(0).resolveSibling(".");
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        } catch (IOException e) {
            LOG.debug("This file system cannot sync the directory {}", directory, e);
        }
    }

    // A private table must not become readable by being replaced, nor through the files beside it.
    private void keepPermissions(Path file) throws IOException {
        boolean hasOwn =
                Files.isRegularFile(file) && !file.getFileName().toString().startsWith(".");
        Path like = hasOwn ? file : model;
        PosixFileAttributeView view = Files.getFileAttributeView(partial(file), PosixFileAttributeView.class);
        if (view == null || !Files.isRegularFile(like)) {
            return;
        }
        PosixFileAttributes wanted = Files.readAttributes(like, PosixFileAttributes.class);
        view.setPermissions(wanted.permissions());
        try {
            view.setGroup(wanted.group());
        } catch (IOException notAMember) {
            LOG.warn("{} cannot stay in the group {}, as the publisher is not in it", file, wanted.group());
        }
    }

    private static Path partial(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".part");
    }
}
