package io.github.cameltransform.internal.format.json;

import io.github.cameltransform.internal.format.lines.Line;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Keeps what a parser has read since an offset, so that a row can be shown as it came. */
final class KeptText extends FilterReader {
    /** A parser asks for more only when it has used what it had, but for the start of a token. */
    private static final int LOOK_BACK = 16;
    /** Of a row that is padded past all measure, the start is kept. */
    private static final int MOST_KEPT = 2 * Line.MAX_CHARACTERS;

    private final StringBuilder kept = new StringBuilder();
    private long keptFrom;
    private long wantedFrom = -1;
    private @Nullable String cut;

    KeptText(Reader text) {
        super(text);
    }

    void keepFrom(long offset) {
        wantedFrom = Math.max(offset, keptFrom);
        cut = null;
    }

    void keepNothing() {
        wantedFrom = -1;
        cut = null;
    }

    String upTo(long offset) {
        return cut != null
                ? cut
                : kept.substring((int) (wantedFrom - keptFrom), (int) Math.min(offset - keptFrom, kept.length()))
                        .strip();
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (wantedFrom >= 0 && kept.length() > MOST_KEPT) {
            cut = upTo(Long.MAX_VALUE);
            wantedFrom = -1;
        }
        int unwanted = wantedFrom >= 0 ? (int) (wantedFrom - keptFrom) : Math.max(0, kept.length() - LOOK_BACK);
        kept.delete(0, unwanted);
        keptFrom += unwanted;
        int count = super.read(buffer, offset, length);
        kept.append(buffer, offset, Math.max(0, count));
        return count;
    }
}
