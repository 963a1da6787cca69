package io.github.cameltransform.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes the handles of tables that nobody holds any more. Only the garbage collector knows when that is, and since rows
 * bypass the heap it may have no reason to run. So, as the JDK does for direct buffers, it is asked to once enough has
 * piled up.
 */
final class HeldFiles {
    static final long MOST_UNCOLLECTED_BYTES = 256L << 20;

    /** Even a small file costs a descriptor, so each counts as at least this much: 128 of them make the most. */
    private static final long LEAST_WEIGHT = 2L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(HeldFiles.class);
    private static final Cleaner CLEANER = Cleaner.create();

    private static long held;

    /** What was still held after the last collection that we asked for. */
    private static long survivors;

    private HeldFiles() {}

    static void closeWhenUnreachable(Object owner, Closeable handle, long size) {
        long weight = Math.max(size, LEAST_WEIGHT);
        CLEANER.register(owner, () -> release(handle, weight));
        if (hold(weight)) {
            System.gc();
        }
    }

    /** Says whether a collection is due. The new file does not count, as it is certainly still held. */
    private static synchronized boolean hold(long weight) {
        boolean due = held - survivors >= MOST_UNCOLLECTED_BYTES;
        survivors = due ? held : survivors;
        held += weight;
        return due;
    }

    private static void release(Closeable handle, long weight) {
        try {
            handle.close();
        } catch (IOException e) {
            LOG.warn("A table's file could not be closed: {}", e.toString());
        }
        synchronized (HeldFiles.class) {
            held -= weight;
            survivors = Math.max(0, survivors - weight);
        }
    }
}
