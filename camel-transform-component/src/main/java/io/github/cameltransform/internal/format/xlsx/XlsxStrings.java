package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A workbook's shared strings. The first, which tend to be those that repeat, stay on the heap; the rest spill. */
final class XlsxStrings implements Closeable {
    private static final int HEAP_BYTES = 4 << 20;
    private static final int BYTES_PER_STRING = 48;
    private static final PlainXml.Tag ITEM = new PlainXml.Tag("si");

    private final XlsxArchive archive;
    private final List<String> held = new ArrayList<>();
    private long count;
    private @Nullable Spill spill;

    private record Spill(PagedFile texts, PagedFile offsets) {}

    XlsxStrings(XlsxArchive archive) {
        this.archive = archive;
    }

    void load(String part, Workspace workspace) throws IOException {
        Items items = new Items(new PlainXml(archive, part, "si", List.of("sst")));
        long heap = 0;
        for (String text = items.next(); text != null; text = items.next()) {
            heap += BYTES_PER_STRING + 2L * text.length();
            if (heap > HEAP_BYTES) {
                spill(text, items, workspace);
                break;
            }
            held.add(text);
        }
    }

    String get(int index) {
        if (index < 0 || index >= count) {
            throw archive.damaged("a cell refers to a shared string that is not there");
        }
        if (spill == null || index < held.size()) {
            return held.get(index);
        }
        try {
            ByteBuffer ends = ByteBuffer.wrap(spill.offsets().read(8L * (index - held.size()), 16));
            long start = ends.getLong();
            return new String(spill.texts().read(start, (int) (ends.getLong() - start)), UTF_8);
        } catch (IOException e) {
            throw ScratchSpace.unavailable(e);
        }
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.texts().close();
            spill.offsets().close();
        }
    }

    private void spill(String first, Items items, Workspace workspace) throws IOException {
        Path textFile = workspace.newFile("strings");
        Path offsetFile = workspace.newFile("string-offsets");
        try (ScratchOutput texts = new ScratchOutput(textFile);
                DataOutputStream offsets = new DataOutputStream(new ScratchOutput(offsetFile))) {
            long offset = 0;
            offsets.writeLong(offset);
            for (String text = first; text != null; text = items.next()) {
                byte[] bytes = text.getBytes(UTF_8);
                texts.write(bytes);
                offset += bytes.length;
                offsets.writeLong(offset);
            }
        }
        spill = new Spill(new PagedFile(textFile), new PagedFile(offsetFile));
    }

    private final class Items {
        private final PlainXml plain;
        private @Nullable XlsxPart parsed;

        Items(PlainXml plain) {
            this.plain = plain;
        }

        /** Null at the end, where the part has been checked. */
        @Nullable
        String next() throws IOException {
            String text = plain.startItem(ITEM) ? plain.stringItem(ITEM) : "";
            if (plain.gaveUp()) {
                XlsxPart part = parsed == null ? plain.rest() : parsed;
                parsed = part;
                if (!part.nextChild(1, "si")) {
                    part.finish();
                    return null;
                }
                text = part.richText(
                        () -> archive.excessive("a text of more than " + Line.MAX_CHARACTERS + " characters"));
            }
            count++;
            return text;
        }
    }
}
