package io.github.cameltransform.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.lines.TextLines;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.RowScreen;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.TextFile;
import io.github.cameltransform.internal.scratch.ScratchOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Tests the cells of a plain CSV file during its scan. Only a row that fails is taken apart into cells. */
record CsvScreen(TextFile file, CsvDialect dialect) implements RowScreen {
    @Override
    public OptionalLong countIfAllPass(List<CellTest> tests, boolean numbered) throws IOException {
        Predicate<PlainLine> passes = passes(tests);
        long[] rows = {0};
        boolean sound = PlainCsv.scan(
                file,
                dialect,
                line -> line.isRegular
                        ? passes.test(line) && (++rows[0] + 1 == line.number || !numbered)
                        : line.start == line.end && width() > 1);
        return sound ? OptionalLong.of(rows[0]) : OptionalLong.empty();
    }

    // DuckDB numbers the rows in the order of the file, as they stream by on one thread.
    @Override
    public String selectNumbered(Path path) {
        return "select *, row_number() over () + 1 as line from (" + PlainCsv.select(path, dialect) + ")";
    }

    @Override
    public Optional<Copy> copyPassing(List<CellTest> tests, boolean numbered, RowSink others, BooleanSupplier isSpoiled)
            throws IOException {
        CsvRows failing = CsvRows.to(others, file, dialect);
        if (!failing.expectsNoPadding()
                || (numbered && dialect.options().nulls().stream().anyMatch(marker -> marker.matches("\\+\\d+")))) {
            return Optional.empty();
        }
        Predicate<PlainLine> passes = passes(tests);
        Cell.Kind quotedKind = dialect.options().quotedNulls() ? Cell.Kind.UNTYPED : Cell.Kind.STRING;
        Path path = file.workspace().newFile("passing");
        LineCopier copier = new LineCopier(path, dialect.delimiter().charAt(0), numbered);
        boolean sound;
        try (copier) {
            sound = PlainCsv.scan(file, dialect, line -> {
                if (line.isRegular && passes.test(line)) {
                    copier.add(line);
                    return true;
                }
                if (line.end > line.start && line.bytes[line.end - 1] == TextLines.CTRL_Z) {
                    // It may close the file, and then it is not data.
                    return false;
                }
                Line cells = line.toLine(quotedKind);
                // Whether a row of another width is refused, and with which cure, depends on the rest of the file.
                if (!line.isRegular && !others.rejects() && !cells.isBlank()) {
                    return false;
                }
                failing.add(cells, line, line.hasLineEnd);
                return !isSpoiled.getAsBoolean();
            });
        }
        if (!sound) {
            Files.delete(path);
            return Optional.empty();
        }
        String cells = PlainCsv.selectCopy(path, dialect, width() + (numbered ? 1 : 0));
        return Optional.of(new Copy(
                path,
                numbered ? "select *, c" + width() + "::bigint as line from (" + cells + ")" : cells,
                copier.rows));
    }

    private int width() {
        return dialect.header().names().size();
    }

    private Predicate<PlainLine> passes(List<CellTest> tests) {
        CellTest[] all = tests.toArray(CellTest[]::new);
        byte[][] nulls = dialect.options().nulls().stream()
                .map(marker -> marker.getBytes(UTF_8))
                .toArray(byte[][]::new);
        return line -> {
            for (CellTest each : all) {
                PlainLine cell = line.cell(each.place());
                // The last is for a separator that is not ASCII.
                if (!each.test().test(cell)
                        && !isNull(cell, nulls)
                        && !each.test().test(cell.toString())) {
                    return false;
                }
            }
            return true;
        };
    }

    private boolean isNull(PlainLine cell, byte[][] markers) {
        for (byte[] marker : markers) {
            if (cell.isSpelled(marker)) {
                return !cell.isQuoted() || dialect.options().quotedNulls();
            }
        }
        return false;
    }

    /** Writes rows as they came, below an empty header, so that no value is taken for a byte-order mark. */
    private static final class LineCopier implements AutoCloseable {
        private static final int NUMBER_BYTES = 32;

        private final ScratchOutput out;
        private final byte delimiter;
        private final boolean numbered;
        private byte[] buffer = new byte[256 << 10];
        private int size;
        private long rows;

        LineCopier(Path path, char delimiter, boolean numbered) {
            this.out = new ScratchOutput(path);
            this.delimiter = (byte) delimiter;
            this.numbered = numbered;
            buffer[size++] = 'c';
            buffer[size++] = '\n';
        }

        void add(PlainLine line) {
            int length = line.end - line.start;
            if (size + length + NUMBER_BYTES > buffer.length) {
                flush();
                buffer = length + NUMBER_BYTES > buffer.length ? new byte[2 * length] : buffer;
            }
            System.arraycopy(line.bytes, line.start, buffer, size, length);
            size += length;
            if (numbered) {
                // The sign keeps it apart from a null marker such as 999.
                buffer[size++] = delimiter;
                buffer[size++] = '+';
                size = NumberOutput.outputLong(line.number, buffer, size);
            }
            buffer[size++] = '\n';
            rows++;
        }

        private void flush() {
            out.write(buffer, 0, size);
            size = 0;
        }

        @Override
        public void close() {
            try (out) {
                flush();
            }
        }
    }
}
