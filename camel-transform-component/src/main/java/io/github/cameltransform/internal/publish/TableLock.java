package io.github.cameltransform.internal.publish;

import io.github.cameltransform.internal.io.Directories;
import io.github.cameltransform.internal.io.FileInUseException;
import io.github.cameltransform.internal.io.LockedFiles;
import io.github.cameltransform.internal.runtime.FairLock;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * The right to publish one table, among threads and processes. The operating system frees it when its holder dies. Its
 * file is never removed, because a waiter may have it open already.
 */
final class TableLock implements AutoCloseable {
    private final Path file;

    /** A file lock belongs to the process, and closing any channel on the file drops it. So threads queue here first. */
    private final FairLock inProcess;

    private final LockedFiles.Claim claim = new LockedFiles.Claim(LockedFiles.Kind.PUBLISHING);

    private @Nullable FileChannel channel;

    private TableLock(Path file) {
        this.file = file;
        this.inProcess = new FairLock(file);
    }

    /** Makes the directory if need be, and waits for as long as the run may last. */
    static TableLock acquire(Path file, String table, Workspace workspace) throws IOException {
        TableLock lock = new TableLock(Directories.createFor(file));
        try {
            lock.inProcess.acquire(
                    lock::tryLock,
                    workspace,
                    () -> "table " + table + " is locked: another run was still publishing it when this one's"
                            + " timeout had passed. Send it again, or raise timeout (--timeout).");
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    Path realDirectory() {
        return file.resolveSibling("");
    }

    @Override
    public void close() throws IOException {
        try (inProcess;
                claim) {
            if (channel != null) {
                channel.close();
            }
        }
    }

    private boolean tryLock() throws IOException {
        if (channel == null) {
            try {
                claim.add(file);
            } catch (FileInUseException readOrLockedUnderAnotherName) {
                return false;
            }
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            claim.addCreated(file);
        }
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldThroughAnotherClassLoader) {
            return false;
        }
    }
}
