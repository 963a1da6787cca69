package io.github.cameltransform.internal.format.spi;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.DataFormatException;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.ZipException;

/**
 * Gzip that must be read to its last byte. The JDK's stream ends quietly at anything after a member that is not a whole
 * header, so a file of several members that is cut there would pass as a shorter one.
 */
final class WholeGzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final Counted counted;
    private long endOfData;

    WholeGzip(InputStream bytes) throws IOException {
        this(new Counted(bytes));
    }

    private WholeGzip(Counted counted) throws IOException {
        super(counted, 64 << 10);
        this.counted = counted;
        this.inf.end();
        this.inf = new Inflater(true) {
            @Override
            public int inflate(byte[] output, int offset, int length) throws DataFormatException {
                int count = super.inflate(output, offset, length);
                endOfData = counted.count - getRemaining();
                return count;
            }
        };
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        if (count < 0) {
            counted.transferTo(OutputStream.nullOutputStream());
            // Tape archives pad with zeros, which gzip itself accepts.
            if (counted.endOfNonZero > endOfData + TRAILER_BYTES) {
                throw new ZipException("it goes on after its last whole member");
            }
        }
        return count;
    }

    private static final class Counted extends FilterInputStream {
        private long count;
        private long endOfNonZero;

        Counted(InputStream bytes) {
            super(bytes);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read = super.read(buffer, offset, length);
            for (int i = read - 1; i >= 0; i--) {
                if (buffer[offset + i] != 0) {
                    endOfNonZero = count + i + 1;
                    break;
                }
            }
            count += Math.max(read, 0);
            return read;
        }
    }
}
