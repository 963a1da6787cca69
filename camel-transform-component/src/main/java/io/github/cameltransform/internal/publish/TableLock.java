package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.lock.FileInUseException;
import io.github.cameltransform.internal.lock.LockedFiles;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The right to publish one table, among threads and processes. The operating system frees it when its holder dies. Its
 * file is never removed, because a waiter may have it open already.
 */
final class TableLock implements AutoCloseable {
    private static final long POLL_MILLIS = 20;

    /** A file lock belongs to the process, and closing any channel on the file drops it. So threads queue here first. */
    private static final Map<Path, Queue> QUEUES = new HashMap<>();

    private static final class Queue {
        final Semaphore turn = new Semaphore(1, true);
        int members;
    }

    private final Path file;
    private final Queue queue;
    private final LockedFiles.Claim claim = new LockedFiles.Claim(LockedFiles.Kind.PUBLISHING);
    private boolean hasTurn;
    private @Nullable FileChannel channel;

    private TableLock(Path file) {
        this.file = file;
        synchronized (QUEUES) {
            queue = QUEUES.computeIfAbsent(file, first -> new Queue());
            queue.members++;
        }
    }

    /** Makes the directory if need be, and waits for as long as the run may last. */
    static TableLock acquire(Path file, String table, Workspace workspace) throws IOException {
        Path directory = file.toAbsolutePath().resolveSibling("");
        Path real = (Files.isDirectory(directory) ? directory : Files.createDirectories(directory)).toRealPath();
        TableLock lock = new TableLock(real.resolve(file.getFileName()));
        try {
            lock.await(workspace);
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            if (e instanceof TransformException stop && stop.error().code() == ErrorCode.TRANSFORM_LIMIT_EXCEEDED) {
                throw ErrorCode.TRANSFORM_STORE_UNAVAILABLE
                        .error("table " + table + " is locked: another run was still publishing it when this one's"
                                + " timeout had passed. Send it again, or raise timeout (--timeout).")
                        .withReason("LOCKED")
                        .exception();
            }
            throw e;
        }
    }

    Path realDirectory() {
        return file.resolveSibling("");
    }

    @Override
    public void close() throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            claim.close();
            if (hasTurn) {
                queue.turn.release();
            }
            synchronized (QUEUES) {
                if (--queue.members == 0) {
                    QUEUES.remove(file);
                }
            }
        }
    }

    private void await(Workspace workspace) throws IOException {
        hasTurn = !queue.turn.hasQueuedThreads() && queue.turn.tryAcquire();
        if (hasTurn && tryLock()) {
            return;
        }
        workspace.giveUpTurn();
        if (!hasTurn) {
            workspace.whileBlockedOn(() -> {}, this::takeTurn);
        }
        // Polled, because Linux takes two processes that each wait for a table the other holds for a deadlock.
        while (!tryLock()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
            workspace.checkpoint();
        }
        workspace.resume();
    }

    private boolean takeTurn() {
        try {
            queue.turn.acquire();
            hasTurn = true;
        } catch (InterruptedException runMustStop) {
            Thread.currentThread().interrupt();
        }
        return hasTurn;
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
