package io.github.cameltransform.internal.format.xml;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.io.BufferedReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a document a second time, for the text of the elements that are asked for, in their order. */
final class ElementTexts implements AutoCloseable {
    private final SourceFile page;
    private @Nullable BufferedReader text;
    private long position;

    ElementTexts(SourceFile page) {
        this.page = page;
    }

    /** Between offsets in characters. Of an element that is padded past all measure, it gives the start. */
    String between(long start, long end) {
        return page.withTypedErrors(() -> {
            if (text == null) {
                text = XmlCursor.textOf(page).open();
            }
            position += text.skip(start - position);
            char[] characters = new char[(int) Math.min(end - start, Line.MAX_CHARACTERS)];
            int count = 0;
            for (int more = 0; count < characters.length && more >= 0; count += Math.max(0, more)) {
                more = text.read(characters, count, characters.length - count);
            }
            position += count;
            return new String(characters, 0, count);
        });
    }

    @Override
    public void close() {
        try {
            if (text != null) {
                text.close();
            }
        } catch (IOException e) {
            throw page.errors().unreadable(e);
        }
    }
}
