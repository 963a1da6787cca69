package io.github.cameltransform.internal.format.xml;

import static java.util.Objects.requireNonNull;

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
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Tokens that are written once and then read once, in blocks of whole entries. A single block stays on the heap, and
 * more go to scratch space. No file is held open, so there is nothing to close after a failure.
 */
final class TokenSpool {
    private static final int BLOCK_BYTES = 256 << 10;

    private final Workspace workspace;
    private final Tokens block = new Tokens();
    private final Queue<Integer> blockSizes = new ArrayDeque<>();
    private @Nullable Path file;
    private long bytesRead;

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
        if (file != null && block.size() > 0) {
            spill();
        }
    }

    /** Holds at least the next entry. */
    Tokens reader() {
        if (!block.hasNext()) {
            load(requireNonNull(file));
        }
        return block;
    }

    private void spill() {
        file = file == null ? workspace.newFile("elements") : file;
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            ByteBuffer content = block.content();
            while (content.hasRemaining()) {
                out.write(content);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        blockSizes.add(block.size());
        block.truncate(0);
    }

    private void load(Path from) {
        workspace.checkpoint();
        try {
            try (FileChannel in = FileChannel.open(from)) {
                ByteBuffer content = block.replacement(blockSizes.remove());
                while (content.hasRemaining()) {
                    if (in.read(content, bytesRead + content.position()) < 0) {
                        throw new EOFException(from.toString());
                    }
                }
            }
            bytesRead += block.size();
            if (blockSizes.isEmpty()) {
                Files.delete(from);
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
