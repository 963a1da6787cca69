package io.github.cameltransform.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes the files that nobody holds any more. Only the garbage collector knows when that is, and since rows
 * bypass the heap it may have no reason to run. So, as the JDK does for direct buffers, it is asked to once enough has
 * piled up.
 */
final class FileCleaner {
    static final long MOST_UNCOLLECTED_BYTES = 256L << 20;

    /** Even a small file costs a descriptor, so each counts as at least this much: 128 of them make the most. */
    private static final long LEAST_WEIGHT = 2L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(FileCleaner.class);
    private static final Cleaner CLEANER = Cleaner.create();

    private static long held;

    /** What was still held after the last collection that we asked for. */
    private static long survivors;

    private FileCleaner() {}

    /** Whoever makes the file grow gives each new size to the result. */
    static LongConsumer closeWhenUnreachable(Object owner, Closeable handle, long size) {
        AtomicLong weight = new AtomicLong();
        CLEANER.register(owner, () -> release(handle, weight.get()));
        LongConsumer reportSize = bytes -> {
            long heavier = Math.max(bytes, LEAST_WEIGHT);
            if (hold(heavier - weight.getAndSet(heavier))) {
                System.gc();
            }
        };
        reportSize.accept(size);
        return reportSize;
    }

    /** Says whether a collection is due. The new bytes do not count, as they are certainly still held. */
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
        synchronized (FileCleaner.class) {
            held -= weight;
            survivors = Math.max(0, survivors - weight);
        }
    }
}
