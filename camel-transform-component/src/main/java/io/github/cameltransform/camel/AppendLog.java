package io.github.cameltransform.camel;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bytes that only grow, so each prefix is immutable. Past a small size they move to a file without a name. */
final class AppendLog {
    private static final int MOST_IN_MEMORY = 256 << 10;
    private static final long BYTES_PER_COLLECTION = 256 << 20;
    private static final long COST_OF_A_DESCRIPTOR = BYTES_PER_COLLECTION / 128;
    private static final AtomicLong SPENT = new AtomicLong();

    private final Path directory;
    private byte[] memory = new byte[0];

    /** Not a channel, which one interrupted reader would close for all. */
    private @Nullable RandomAccessFile file;

    private long length;

    AppendLog(Path directory) {
        this.directory = directory;
    }

    /**
     * A log that starts with this one's first {@code prefix} bytes and then {@code more}. It is a copy only if another
     * caller has extended the same prefix, as happens under optimistic locking.
     */
    synchronized AppendLog extended(long prefix, byte[] more) throws IOException {
        AppendLog log = prefix == length ? this : copyOf(prefix);
        log.append(more);
        return log;
    }

    InputStream openStream(long prefix) {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] target, int offset, int wanted) throws IOException {
                Objects.checkFromIndexSize(offset, wanted, target.length);
                if (wanted > 0 && position == prefix) {
                    return -1;
                }
                int count = (int) Math.min(wanted, prefix - position);
                readFully(position, target, offset, count);
                position += count;
                return count;
            }
        };
    }

    private AppendLog copyOf(long prefix) throws IOException {
        AppendLog copy = new AppendLog(directory);
        InputStream bytes = openStream(prefix);
        while (copy.length < prefix) {
            copy.append(bytes.readNBytes(MOST_IN_MEMORY));
        }
        return copy;
    }

    private synchronized void readFully(long position, byte[] target, int offset, int count) throws IOException {
        if (file == null) {
            System.arraycopy(memory, (int) position, target, offset, count);
        } else {
            file.seek(position);
            file.readFully(target, offset, count);
        }
    }

    private synchronized void append(byte[] more) throws IOException {
        long longer = length + more.length;
        if (file == null && longer > MOST_IN_MEMORY) {
            file = spill();
            memory = new byte[0];
        }
        if (file == null) {
            if (longer > memory.length) {
                memory = Arrays.copyOf(memory, (int) Math.min(2 * longer, MOST_IN_MEMORY));
            }
            System.arraycopy(more, 0, memory, (int) length, more.length);
        } else {
            file.seek(length);
            file.write(more);
            spend(more.length);
        }
        length = longer;
    }

    private RandomAccessFile spill() throws IOException {
        Path parent = Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
        File name =
                Files.createTempFile(parent, "camel-transform-recording-", null).toFile();
        spend(COST_OF_A_DESCRIPTOR);
        try {
            RandomAccessFile opened = new RandomAccessFile(name, "rw");
            opened.write(memory, 0, (int) length);
            return opened;
        } finally {
            if (!name.delete()) {
                name.deleteOnExit();
            }
        }
    }

    // Only the collector knows when the last reader has gone and closes the file, and an idle heap never calls it.
    private static void spend(long bytes) {
        long after = SPENT.addAndGet(bytes);
        if (after / BYTES_PER_COLLECTION > (after - bytes) / BYTES_PER_COLLECTION) {
            System.gc();
        }
    }
}
