package io.github.cameltransform.internal.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The end of a Parquet file, which holds its schema. A copy of just that can be described in a warm sandbox. */
record ParquetFooter(Path file, long start) {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

    /** Its length, and the magic again. */
    private static final int TRAILER_BYTES = 8;

    /** Of a file that has none, it is what DuckDB needs to say so. */
    static ParquetFooter of(Path file) throws IOException {
        long size = Files.size(file);
        if (size < TRAILER_BYTES) {
            return new ParquetFooter(file, 0);
        }
        try (InputStream end = new ParquetFooter(file, size - TRAILER_BYTES).open()) {
            ByteBuffer trailer = ByteBuffer.wrap(Arrays.copyOf(end.readNBytes(TRAILER_BYTES), TRAILER_BYTES));
            long length = Integer.toUnsignedLong(
                    trailer.order(ByteOrder.LITTLE_ENDIAN).getInt());
            boolean sound = trailer.equals(ByteBuffer.wrap(MAGIC)) && length <= size - TRAILER_BYTES - MAGIC.length;
            return new ParquetFooter(file, size - TRAILER_BYTES - (sound ? length : 0));
        }
    }

    /** Also if it is cut within the magic. */
    static boolean startsAsParquet(Path file) throws IOException {
        try (InputStream bytes = new ParquetFooter(file, 0).open()) {
            byte[] start = bytes.readNBytes(MAGIC.length);
            return Arrays.equals(start, Arrays.copyOf(MAGIC, start.length));
        }
    }

    String sha256() throws IOException {
        try (InputStream bytes = open()) {
            return Sha256.of(bytes);
        }
    }

    /** As a file that lacks the data which it tells of. */
    void copyTo(Path copy) throws IOException {
        try (InputStream bytes = open();
                OutputStream out = new ScratchOutput(copy)) {
            out.write(MAGIC);
            bytes.transferTo(out);
        }
    }

    private InputStream open() throws IOException {
        return Channels.newInputStream(Files.newByteChannel(file).position(start));
    }
}
