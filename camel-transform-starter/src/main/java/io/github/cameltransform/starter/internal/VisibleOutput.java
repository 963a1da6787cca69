package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** Passes UTF-8 on to a terminal with its control characters spelled out, so that nobody's data can command it. */
final class VisibleOutput extends FilterOutputStream {

    private final CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);

    /** A write may end inside a character. */
    private ByteBuffer undecoded = ByteBuffer.allocate(0);

    VisibleOutput(OutputStream terminal) {
        super(terminal);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        undecoded = ByteBuffer.allocate(undecoded.remaining() + length)
                .put(undecoded)
                .put(bytes, offset, length)
                .flip();
        CharBuffer decoded = CharBuffer.allocate(undecoded.remaining());
        decoder.decode(undecoded, decoded, false);
        String text = decoded.flip().toString().replace(System.lineSeparator(), "\n");
        out.write(TerminalText.keepingLayout(text).getBytes(UTF_8));
    }
}
