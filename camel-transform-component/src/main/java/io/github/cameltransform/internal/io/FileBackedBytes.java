package io.github.cameltransform.internal.io;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Bytes that never change, and last as long as anyone holds them. A few stay in memory. More are kept as an open handle
 * to a file that has been unlinked, so that not even a killed process leaves them behind.
 */
public abstract sealed class FileBackedBytes {
    static final int MOST_IN_MEMORY = 256 << 10;

    /** The file may be deleted or replaced afterwards, but not written to. */
    public static FileBackedBytes of(Path file) throws IOException {
        long size = Files.size(file);
        return size <= MOST_IN_MEMORY ? new InMemory(Files.readAllBytes(file)) : new Unlinked(file, size);
    }

    public abstract long size();

    public abstract InputStream open();

    private static final class InMemory extends FileBackedBytes {
        private final byte[] bytes;

        InMemory(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public InputStream open() {
            return new ByteArrayInputStream(bytes);
        }
    }

    private static final class Unlinked extends FileBackedBytes {
        // Not a FileChannel: interrupting one reader would close that for all of them.
        private final RandomAccessFile handle;
        private final long size;

        Unlinked(Path file, long size) throws IOException {
            this.handle = new RandomAccessFile(file.toFile(), "r");
            this.size = size;
            HeldFiles.closeWhenUnreachable(this, handle, size);
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public InputStream open() {
            return new BufferedInputStream(
                    new InputStream() {
                        private long position;

                        @Override
                        public int read() throws IOException {
                            byte[] one = new byte[1];
                            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                        }

                        @Override
                        public int read(byte[] buffer, int offset, int length) throws IOException {
                            int count = readAt(position, buffer, offset, length);
                            position += Math.max(count, 0);
                            return count;
                        }

                        @Override
                        public int available() {
                            return (int) Math.min(size - position, Integer.MAX_VALUE);
                        }
                    },
                    64 << 10) {
                @Override
                public long transferTo(OutputStream out) throws IOException {
                    // The default moves 8 KiB at a time, which makes a large table mostly system calls.
                    byte[] buffer = new byte[256 << 10];
                    long total = 0;
                    for (int count = read(buffer); count >= 0; count = read(buffer)) {
                        out.write(buffer, 0, count);
                        total += count;
                    }
                    return total;
                }
            };
        }

        // Holding the monitor also keeps this object reachable, and so the handle open, until the read is done.
        private synchronized int readAt(long position, byte[] buffer, int offset, int length) throws IOException {
            handle.seek(position);
            return handle.read(buffer, offset, length);
        }
    }
}
