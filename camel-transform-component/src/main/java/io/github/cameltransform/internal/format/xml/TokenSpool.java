package io.github.cameltransform.internal.format.xml;

import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Tokens that are written once and then read once, in blocks of whole entries. A single block stays on the heap, and
 * more go to scratch space. No file is held open, so there is nothing to close after a failure.
 */
final class TokenSpool {
    private static final int BLOCK_BYTES = 256 << 10;

    /** A file is deleted once it is read, so that scratch space never holds all of the data twice. */
    private static final int FILE_BYTES = 64 << 20;

    private record Stored(Path file, long offset, int size) {}

    private final Workspace workspace;
    private final Tokens block = new Tokens();
    private final Deque<Stored> stored = new ArrayDeque<>();

    TokenSpool(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Where entries are written. It is the same buffer for every block. */
    Tokens writer() {
        return block;
    }

    void endEntry() {
        if (block.size() >= BLOCK_BYTES) {
            spill();
        }
    }

    void endWriting() {
        if (!stored.isEmpty() && block.size() > 0) {
            spill();
        }
    }

    /** Holds at least the next entry. */
    Tokens reader() {
        if (!block.hasNext()) {
            load(stored.remove());
        }
        return block;
    }

    private void spill() {
        Stored last = stored.peekLast();
        Stored next = last == null || last.offset() > FILE_BYTES
                ? new Stored(workspace.newFile("elements"), 0, block.size())
                : new Stored(last.file(), last.offset() + last.size(), block.size());
        try (FileChannel out = FileChannel.open(next.file(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            ByteBuffer content = block.content();
            while (content.hasRemaining()) {
                out.write(content);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        stored.add(next);
        block.truncate(0);
    }

    private void load(Stored from) {
        workspace.checkpoint();
        try {
            try (FileChannel in = FileChannel.open(from.file())) {
                ByteBuffer content = block.replacement(from.size());
                while (content.hasRemaining()) {
                    if (in.read(content, from.offset() + content.position()) < 0) {
                        throw new EOFException(from.file().toString());
                    }
                }
            }
            if (stored.isEmpty() || stored.element().offset() == 0) {
                Files.delete(from.file());
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    // A run that is stopped may have had its thread interrupted, which closes a channel.
    private RuntimeException failure(IOException cause) {
        workspace.checkpoint();
        return ScratchSpace.unavailable(cause);
    }
}
