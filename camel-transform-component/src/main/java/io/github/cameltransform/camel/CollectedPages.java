package io.github.cameltransform.camel;

import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.io.FileBackedBytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.AbstractCollection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An immutable list of pages, whose bytes follow each other in one spool. Adding one copies none of the others. */
final class CollectedPages extends AbstractCollection<SourceData> {
    static final CollectedPages NONE = new CollectedPages(FileBackedBytes.empty(), null, 0);

    private static final int CHUNK_BYTES = 256 << 10;

    private record Link(SourceData page, @Nullable Link previous) {}

    private final FileBackedBytes spool;
    private final @Nullable Link last;
    private final int size;

    private CollectedPages(FileBackedBytes spool, @Nullable Link last, int size) {
        this.spool = spool;
        this.last = last;
        this.size = size;
    }

    /** The page is made from a way to open the copy of its bytes. */
    CollectedPages with(InputStream bytes, Function<SourceData.Opener, SourceData> page, Path scratchDirectory)
            throws IOException {
        FileBackedBytes longer = size == 0 ? FileBackedBytes.empty() : spool;
        for (byte[] chunk = bytes.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = bytes.readNBytes(CHUNK_BYTES)) {
            try {
                longer = longer.append(chunk, scratchDirectory);
            } catch (IOException e) {
                throw Recording.scratchUnavailable("a page", e);
            }
        }
        FileBackedBytes throughPage = longer;
        long start = spool.size();
        return new CollectedPages(longer, new Link(page.apply(() -> throughPage.openFrom(start)), last), size + 1);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Iterator<SourceData> iterator() {
        Deque<SourceData> pages = new ArrayDeque<>();
        for (Link link = last; link != null; link = link.previous()) {
            pages.addFirst(link.page());
        }
        return List.copyOf(pages).iterator();
    }

    @Override
    public String toString() {
        return size + (size == 1 ? " collected page" : " collected pages");
    }
}
