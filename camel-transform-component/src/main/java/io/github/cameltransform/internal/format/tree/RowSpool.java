package io.github.cameltransform.internal.format.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that wait, in order. The first stay on the heap, and the rest go to scratch space. It can be filled again and again. */
public final class RowSpool implements AutoCloseable {
    private static final int MOST_BYTES_HELD = 1 << 20;
    private static final int BYTES_PER_CELL = 64;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final List<Cell.Kind> KINDS = List.of(Cell.Kind.values());

    private final Workspace workspace;
    private final List<List<@Nullable Cell>> held = new ArrayList<>();
    private long heldBytes;
    private @Nullable Path file;
    private @Nullable ScratchOutput out;
    private long spilled;
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    public RowSpool(Workspace workspace) {
        this.workspace = workspace;
    }

    /** The row is copied. Its text must hold no lone surrogate. */
    public void add(List<@Nullable Cell> row) {
        if (heldBytes > MOST_BYTES_HELD) {
            spill(row);
            return;
        }
        held.add(new ArrayList<>(row));
        heldBytes += BYTES_PER_CELL;
        for (Cell cell : row) {
            heldBytes += cell == null
                    ? Long.BYTES
                    : BYTES_PER_CELL + 2L * cell.text().length();
        }
    }

    /** Hands over every row, which the taker may change, and is then empty. */
    public void drain(Consumer<List<@Nullable Cell>> taker) {
        held.forEach(taker);
        held.clear();
        heldBytes = 0;
        if (out != null && file != null) {
            out.close();
            out = null;
            try (InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES)) {
                DataInputStream rows = new DataInputStream(workspace.watched(in));
                for (; spilled > 0; spilled--) {
                    taker.accept(read(rows));
                }
            } catch (IOException e) {
                throw ScratchSpace.unavailable(e);
            }
            close();
        }
    }

    @Override
    public void close() {
        if (out != null) {
            out.close();
            out = null;
        }
        if (file != null) {
            try {
                Files.deleteIfExists(file);
            } catch (IOException e) {
                throw ScratchSpace.unavailable(e);
            }
            file = null;
        }
    }

    // A row is its length in bytes and then its cells: 0 for NULL, or the kind, the text's length and the text.
    private void spill(List<@Nullable Cell> row) {
        if (out == null) {
            file = workspace.newFile("waiting-rows");
            out = new ScratchOutput(file);
        }
        buffer.clear();
        reserve(Integer.BYTES).putInt(0);
        for (Cell cell : row) {
            if (cell == null) {
                reserve(1).put((byte) 0);
            } else {
                byte[] text = cell.text().getBytes(UTF_8);
                reserve(1 + Integer.BYTES + text.length)
                        .put((byte) (KINDS.indexOf(cell.kind()) + 1))
                        .putInt(text.length)
                        .put(text);
            }
        }
        buffer.putInt(0, buffer.position() - Integer.BYTES);
        out.write(buffer.array(), 0, buffer.position());
        spilled++;
    }

    private ByteBuffer reserve(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(buffer.position() + bytes + Math.max(BUFFER_BYTES, buffer.position() / 4))
                    .put(buffer.flip());
        }
        return buffer;
    }

    // The buffer has grown to hold the longest row.
    private List<@Nullable Cell> read(DataInputStream rows) throws IOException {
        rows.readFully(buffer.array(), 0, Integer.BYTES);
        int length = buffer.clear().getInt(0);
        rows.readFully(buffer.array(), 0, length);
        buffer.limit(length);
        List<@Nullable Cell> row = new ArrayList<>();
        while (buffer.hasRemaining()) {
            int kind = buffer.get();
            if (kind == 0) {
                row.add(null);
            } else {
                int size = buffer.getInt();
                row.add(new Cell(KINDS.get(kind - 1), new String(buffer.array(), buffer.position(), size, UTF_8)));
                buffer.position(buffer.position() + size);
            }
        }
        return row;
    }
}
