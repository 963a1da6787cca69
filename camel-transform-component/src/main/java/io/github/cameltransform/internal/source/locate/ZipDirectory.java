package io.github.cameltransform.internal.source.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.function.Consumer;
import java.util.zip.ZipException;

/**
 * Reads the records of a zip. The JDK's ZipFile holds the whole directory in the heap, and gives up on an archive for
 * one entry that it cannot read; its ZipInputStream takes an archive that is cut between two entries for a whole one.
 */
record ZipDirectory(StoredFile zip) {
    private static final int LOCAL_HEADER = 0x04034b50;
    private static final int DIRECTORY_HEADER = 0x02014b50;
    private static final int END = 0x06054b50;
    private static final int END_64 = 0x06064b50;
    private static final int END_64_LOCATOR = 0x07064b50;
    private static final int END_BYTES = 22;
    private static final int LOCATOR_BYTES = 20;
    private static final int LONGEST_COMMENT = 0xFFFF;
    private static final int LONGEST_NAME = 1024;
    private static final long IN_ZIP64_FIELD = 0xFFFFFFFFL;

    /** What the directory says of one file. The offset is that of its local header. */
    record Entry(String name, int method, boolean encrypted, boolean link, long crc, long size, long offset) {}

    private record Extent(long offset, long size, long entries) {}

    /** In the directory's order, keeping none. */
    void forEach(Consumer<Entry> action, Workspace workspace) throws IOException {
        Extent directory = extent();
        long left = directory.size();
        long entries = 0;
        try (InputStream bytes = new BufferedInputStream(from(directory.offset()), 64 << 10)) {
            for (; left > 0; entries++) {
                workspace.checkpoint();
                ByteBuffer header = record(bytes, DIRECTORY_HEADER, 46);
                String name = name(bytes, u16(header, 28));
                action.accept(entry(name, header, read(bytes, u16(header, 30))));
                bytes.skipNBytes(u16(header, 32));
                left -= 46 + u16(header, 28) + u16(header, 30) + u16(header, 32);
            }
        }
        // Old writers let the count wrap around.
        if (left != 0 || (short) entries != (short) directory.entries()) {
            throw new ZipException("its directory does not have the size that it states");
        }
    }

    /** The zip from the entry's first packed byte on. */
    InputStream packed(Entry entry) throws IOException {
        InputStream bytes = from(entry.offset());
        try {
            ByteBuffer header = record(bytes, LOCAL_HEADER, 30);
            // No checksum covers a name, but it is written twice.
            if (!name(bytes, u16(header, 26)).equals(entry.name())) {
                throw new ZipException("the entry has another name in the directory");
            }
            bytes.skipNBytes(u16(header, 28));
            return bytes;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    private Extent extent() throws IOException {
        long start = Math.max(0, zip.size() - LOCATOR_BYTES - END_BYTES - LONGEST_COMMENT);
        ByteBuffer tail;
        try (InputStream bytes = from(start)) {
            tail = read(bytes, (int) (zip.size() - start));
        }
        for (int at = tail.limit() - END_BYTES; at >= 0; at--) {
            if (tail.getInt(at) != END || at + END_BYTES + u16(tail, at + 20) > tail.limit()) {
                continue;
            }
            long end = start + at;
            Extent directory = new Extent(u32(tail, at + 16), u32(tail, at + 12), u16(tail, at + 10));
            if (at >= LOCATOR_BYTES && tail.getInt(at - LOCATOR_BYTES) == END_64_LOCATOR) {
                end = tail.getLong(at - LOCATOR_BYTES + 8);
                try (InputStream bytes = from(end)) {
                    ByteBuffer wide = record(bytes, END_64, 56);
                    directory = new Extent(wide.getLong(48), wide.getLong(40), wide.getLong(32));
                }
            }
            // If not, it is the end of a zip that is stored inside this one.
            if (directory.offset() + directory.size() == end) {
                return directory;
            }
        }
        throw new ZipException("it does not end with a directory");
    }

    private static Entry entry(String name, ByteBuffer header, ByteBuffer extra) throws ZipException {
        // The size, the packed size and the offset: those that overflow follow each other in the zip64 field.
        long[] numbers = {u32(header, 24), u32(header, 20), u32(header, 42)};
        for (int at = 0; at + 4 <= extra.limit(); at += 4 + u16(extra, at + 2)) {
            for (int i = 0, next = at + 4; u16(extra, at) == 1 && i < numbers.length; i++) {
                if (numbers[i] == IN_ZIP64_FIELD && next + Long.BYTES <= extra.limit()) {
                    numbers[i] = extra.getLong(next);
                    next += Long.BYTES;
                }
            }
        }
        if (numbers[0] < 0) {
            throw new ZipException("an entry has a negative size");
        }
        boolean fromUnix = header.get(5) == 3;
        boolean link = fromUnix && (u16(header, 40) & 0xF000) == 0xA000;
        return new Entry(
                name, u16(header, 10), (u16(header, 8) & 1) != 0, link, u32(header, 16), numbers[0], numbers[2]);
    }

    // Writers use UTF-8 without setting its flag, macOS takes accents apart, and some on Windows write backslashes.
    private static String name(InputStream bytes, int length) throws IOException {
        if (length > LONGEST_NAME) {
            throw new ZipException("an entry's name has more than " + LONGEST_NAME + " bytes");
        }
        ByteBuffer spelled = read(bytes, length);
        String name;
        try {
            name = UTF_8.newDecoder().decode(spelled).toString();
        } catch (CharacterCodingException notUtf8) {
            name = Charset.forName("IBM437").decode(spelled.rewind()).toString();
        }
        return Normalizer.normalize(name, Normalizer.Form.NFC)
                .replace('\\', '/')
                .replace('\0', '\uFFFD');
    }

    private InputStream from(long offset) throws IOException {
        if (offset < 0 || offset > zip.size()) {
            throw new ZipException("it refers to a place past its end");
        }
        InputStream bytes = zip.open();
        try {
            bytes.skipNBytes(offset);
            return bytes;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    private static ByteBuffer record(InputStream bytes, int signature, int length) throws IOException {
        ByteBuffer record = read(bytes, length);
        if (record.getInt(0) != signature) {
            throw new ZipException("a header is not where it should be");
        }
        return record;
    }

    private static ByteBuffer read(InputStream bytes, int length) throws IOException {
        byte[] read = bytes.readNBytes(length);
        if (read.length < length) {
            throw new EOFException("it ends inside a header");
        }
        return ByteBuffer.wrap(read).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static int u16(ByteBuffer bytes, int at) {
        return Short.toUnsignedInt(bytes.getShort(at));
    }

    private static long u32(ByteBuffer bytes, int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }
}
