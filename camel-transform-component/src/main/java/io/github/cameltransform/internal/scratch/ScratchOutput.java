package io.github.cameltransform.internal.scratch;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Writes a scratch file. Its failures are typed, so that a full disk is never taken for a bad source. */
public final class ScratchOutput extends OutputStream {
    private interface Write {
        void run() throws IOException;
    }

    private final OutputStream out;

    public ScratchOutput(Path file) {
        try {
            out = new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW), 64 << 10);
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    @Override
    public void write(int b) {
        typed(() -> out.write(b));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        typed(() -> out.write(bytes, offset, length));
    }

    @Override
    public void close() {
        typed(out::close);
    }

    private static void typed(Write write) {
        try {
            write.run();
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }
}
