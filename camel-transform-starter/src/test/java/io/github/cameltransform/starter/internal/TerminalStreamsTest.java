package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class TerminalStreamsTest {
    private final ByteArrayOutputStream terminal = new ByteArrayOutputStream();

    @Test
    void aCharacterMaySpanWrites() throws IOException {
        OutputStream visible = new VisibleOutput(terminal);
        for (byte next : "東\t\u009b\n".getBytes(UTF_8)) {
            visible.write(next);
        }

        assertThat(terminal.toString(UTF_8)).isEqualTo("東\t\\u009b\n");
    }

    @Test
    void aWarningErasesTheStatusAndIsNotDrawnOver() throws IOException {
        StatusLine line = new StatusLine(terminal);
        line.show("busy");
        line.write("WARN ".getBytes(UTF_8));
        line.show("still busy");
        line.write("careful\n".getBytes(UTF_8));
        line.erase();

        assertThat(terminal.toString(UTF_8)).contains("busy").endsWith("\r\033[KWARN careful\n");
    }
}
