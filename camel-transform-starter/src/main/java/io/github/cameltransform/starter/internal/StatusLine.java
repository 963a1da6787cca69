package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A terminal's stream with a last line that is redrawn in place, and that gives way to whatever is written. */
final class StatusLine extends FilterOutputStream {
    private static final String ERASE = "\r\033[K";

    // A line that has wrapped could not be erased, and Java cannot learn the terminal's width.
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private boolean shown;
    private boolean midLine;

    StatusLine(OutputStream terminal) {
        super(terminal);
    }

    synchronized void show(String status) {
        if (!midLine) {
            draw(ERASE + WRAP_OFF + TerminalText.onOneLine(status) + WRAP_ON);
            shown = true;
        }
    }

    synchronized void erase() {
        if (shown) {
            draw(ERASE);
            shown = false;
        }
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0) {
            erase();
            out.write(bytes, offset, length);
            midLine = bytes[offset + length - 1] != '\n';
        }
    }

    private void draw(String text) {
        try {
            out.write(text.getBytes(UTF_8));
            out.flush();
        } catch (IOException e) {
            // The work is worth finishing without its progress.
        }
    }
}
