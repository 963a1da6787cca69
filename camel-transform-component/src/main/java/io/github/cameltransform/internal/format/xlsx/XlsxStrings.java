package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A workbook's shared strings. The first, which tend to be those that repeat, stay on the heap; the rest spill. */
final class XlsxStrings implements Closeable {
    private static final int HEAP_BYTES = 4 << 20;
    private static final int BYTES_PER_STRING = 48;

    private final XlsxArchive archive;
    private final List<String> held = new ArrayList<>();
    private long count;
    private @Nullable Spill spill;

    private record Spill(Path textFile, RandomAccessFile texts, Path offsetFile, RandomAccessFile offsets) {}

    XlsxStrings(XlsxArchive archive) {
        this.archive = archive;
    }

    void load(XlsxPart part, Workspace workspace) throws IOException {
        long heap = 0;
        for (String text = next(part); text != null; text = next(part)) {
            heap += BYTES_PER_STRING + 2L * text.length();
            if (heap > HEAP_BYTES) {
                spill(text, part, workspace);
                break;
            }
            held.add(text);
        }
        part.finish();
    }

    String get(int index) {
        if (index < 0 || index >= count) {
            throw archive.damaged("a cell refers to a shared string that is not there");
        }
        if (spill == null || index < held.size()) {
            return held.get(index);
        }
        try {
            ByteBuffer ends = ByteBuffer.wrap(read(spill.offsets(), 8L * (index - held.size()), 16));
            long start = ends.getLong();
            return new String(read(spill.texts(), start, (int) (ends.getLong() - start)), UTF_8);
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.texts().close();
            spill.offsets().close();
            Files.deleteIfExists(spill.textFile());
            Files.deleteIfExists(spill.offsetFile());
        }
    }

    private @Nullable String next(XlsxPart part) {
        if (!part.nextChild(1, "si")) {
            return null;
        }
        count++;
        return part.richText(() -> archive.excessive("a text of more than " + Line.MAX_CHARACTERS + " characters"));
    }

    private void spill(String first, XlsxPart part, Workspace workspace) throws IOException {
        Path textFile = workspace.newFile("strings");
        Path offsetFile = workspace.newFile("string-offsets");
        try (ScratchOutput texts = new ScratchOutput(textFile);
                DataOutputStream offsets = new DataOutputStream(new ScratchOutput(offsetFile))) {
            long offset = 0;
            offsets.writeLong(offset);
            for (String text = first; text != null; text = next(part)) {
                byte[] bytes = text.getBytes(UTF_8);
                texts.write(bytes);
                offset += bytes.length;
                offsets.writeLong(offset);
            }
        }
        spill = new Spill(
                textFile,
                new RandomAccessFile(textFile.toFile(), "r"),
                offsetFile,
                new RandomAccessFile(offsetFile.toFile(), "r"));
    }

    private static byte[] read(RandomAccessFile file, long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(position);
        file.readFully(bytes);
        return bytes;
    }
}
