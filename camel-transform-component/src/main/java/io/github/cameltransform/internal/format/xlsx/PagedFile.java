package io.github.cameltransform.internal.format.xlsx;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A scratch file that is read in small pieces, most of them near a piece that was read before. */
final class PagedFile implements Closeable {
    private static final int PAGE_BYTES = 2048;
    private static final int PAGES_HELD = 512;

    private final Path path;
    private final RandomAccessFile file;
    private final long size;
    /** A page has one slot that it can take. */
    private final byte[][] pages = new byte[PAGES_HELD][PAGE_BYTES];

    private final long[] pageNumbers = new long[PAGES_HELD];

    PagedFile(Path path) throws IOException {
        this.path = path;
        file = new RandomAccessFile(path.toFile(), "r");
        size = file.length();
        Arrays.fill(pageNumbers, -1);
    }

    byte[] read(long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int offset = (int) ((position + done) % PAGE_BYTES);
            int count = Math.min(length - done, PAGE_BYTES - offset);
            System.arraycopy(page((position + done) / PAGE_BYTES), offset, bytes, done, count);
            done += count;
        }
        return bytes;
    }

    /** Also deletes the file. */
    @Override
    public void close() throws IOException {
        file.close();
        Files.deleteIfExists(path);
    }

    private byte[] page(long number) throws IOException {
        int slot = (int) (number % PAGES_HELD);
        if (pageNumbers[slot] != number) {
            file.seek(number * PAGE_BYTES);
            file.readFully(pages[slot], 0, (int) Math.min(PAGE_BYTES, size - number * PAGE_BYTES));
            pageNumbers[slot] = number;
        }
        return pages[slot];
    }
}
