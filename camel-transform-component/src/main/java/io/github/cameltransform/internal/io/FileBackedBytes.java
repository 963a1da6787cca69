package io.github.cameltransform.internal.io;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Immutable bytes that last as long as anyone holds them. A few stay in memory. More are kept as an open handle to a
 * file that has been unlinked, so that not even a killed process leaves them behind.
 */
public final class FileBackedBytes {
    static final int MOST_IN_MEMORY = 256 << 10;

    private final Buffer buffer;
    private final long size;

    private FileBackedBytes(Buffer buffer, long size) {
        this.buffer = buffer;
        this.size = size;
    }

    public static FileBackedBytes empty() {
        return new FileBackedBytes(new Buffer(), 0);
    }

    /** The file may be deleted or replaced afterwards, but not written to. */
    public static FileBackedBytes of(Path file) throws IOException {
        Buffer buffer = new Buffer();
        return new FileBackedBytes(buffer, buffer.load(file));
    }

    public long size() {
        return size;
    }

    public InputStream open() {
        return openFrom(0);
    }

    public InputStream openFrom(long start) {
        return open(start, size);
    }

    public InputStream open(long start, long end) {
        return buffer.open(start, end);
    }

    /** These bytes and then more. They are copied only if another caller has appended to them already, or they are a file's. */
    public FileBackedBytes append(byte[] more, Path spillDirectory) throws IOException {
        if (buffer.tryAppend(size, more, spillDirectory)) {
            return new FileBackedBytes(buffer, size + more.length);
        }
        FileBackedBytes copy = empty();
        InputStream bytes = open();
        for (long left = size; left > 0; left -= MOST_IN_MEMORY) {
            copy = copy.append(bytes.readNBytes(MOST_IN_MEMORY), spillDirectory);
        }
        return copy.append(more, spillDirectory);
    }

    /** It only grows, so the values that share it each see a prefix that never changes. */
    private static final class Buffer {
        private byte[] memory = new byte[0];
        // Not a FileChannel: interrupting one reader would close that for all of them.
        private @Nullable RandomAccessFile file;
        private LongConsumer reportSize = inMemory -> {};
        /** Where the next bytes may go. It is negative if none may. */
        private long end;

        synchronized long load(Path path) throws IOException {
            end = -1;
            long size = Files.size(path);
            if (size <= MOST_IN_MEMORY) {
                memory = Files.readAllBytes(path);
                return memory.length;
            }
            file = new RandomAccessFile(path.toFile(), "r");
            reportSize = FileCleaner.closeWhenUnreachable(this, file, size);
            return size;
        }

        synchronized boolean tryAppend(long position, byte[] more, Path spillDirectory) throws IOException {
            if (position != end) {
                return false;
            }
            long longer = end + more.length;
            if (file == null && longer > MOST_IN_MEMORY) {
                file = spill(spillDirectory);
                memory = new byte[0];
            }
            if (file == null) {
                if (longer > memory.length) {
                    memory = Arrays.copyOf(memory, (int) Math.min(2 * longer, MOST_IN_MEMORY));
                }
                System.arraycopy(more, 0, memory, (int) end, more.length);
            } else {
                file.seek(end);
                file.write(more);
                reportSize.accept(longer);
            }
            end = longer;
            return true;
        }

        private RandomAccessFile spill(Path directory) throws IOException {
            File name = Files.createTempFile(Directories.create(directory), "camel-transform-", null)
                    .toFile();
            try {
                RandomAccessFile opened = new RandomAccessFile(name, "rw");
                reportSize = FileCleaner.closeWhenUnreachable(this, opened, end);
                opened.write(memory, 0, (int) end);
                return opened;
            } finally {
                if (!name.delete()) {
                    name.deleteOnExit();
                }
            }
        }

        synchronized InputStream open(long start, long size) {
            RandomAccessFile handle = file;
            if (handle == null) {
                return new ByteArrayInputStream(memory, (int) start, (int) (size - start));
            }
            InputStream unbuffered = new InputStream() {
                private long position = start;

                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public int read(byte[] target, int offset, int length) throws IOException {
                    // Holding the monitor also keeps the buffer reachable, and so the handle open, until the read is
                    // done.
                    synchronized (Buffer.this) {
                        handle.seek(position);
                        int count = position == size ? -1 : handle.read(target, offset, Math.min(length, available()));
                        position += Math.max(count, 0);
                        return count;
                    }
                }

                @Override
                public int available() {
                    return (int) Math.min(size - position, Integer.MAX_VALUE);
                }
            };
            return new BufferedInputStream(unbuffered, 64 << 10) {
                @Override
                public long transferTo(OutputStream out) throws IOException {
                    // The default moves 8 KiB at a time, which makes a large table mostly system calls.
                    byte[] chunk = new byte[256 << 10];
                    long total = 0;
                    for (int count = read(chunk); count >= 0; count = read(chunk)) {
                        out.write(chunk, 0, count);
                        total += count;
                    }
                    return total;
                }
            };
        }
    }
}
