package io.github.cameltransform.internal.format.lines;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Divides a file's lines into blocks, in one pass, and keeps the largest. */
final class Blocks {
    /** A table may go on below so many stray blocks. */
    private static final int MOST_OPEN = 6;

    private static final Pattern RULE = Pattern.compile("[-=_+|:,; \\t]*?(---|===|___)[-=_+|:,; \\t]*+");

    private final List<Block> open = new ArrayList<>();
    private @Nullable Block largest;
    private long lines;
    private boolean hasRules;

    private Blocks() {}

    /** @param rowsHaveEnds whether it means anything how many empty cells a line ends with */
    static Blocks of(Line.Reader reader, boolean rowsHaveEnds) throws IOException {
        Blocks blocks = new Blocks();
        Block run = null;
        ShapedLine above = null;
        boolean afterBlank = false;
        boolean afterRule = false;
        Line next = reader.next();
        for (Line line = next; line != null; line = next) {
            next = reader.next();
            ShapedLine shaped = ShapedLine.of(
                    line, next == null ? Long.MAX_VALUE : next.number() - 1, rowsHaveEnds, afterBlank, afterRule);
            if (shaped.filled() == 0) {
                afterBlank = true;
                continue;
            } else if (!shaped.hasTyped()
                    && (isRule(shaped.label()) || shaped.label().equals("--"))
                    && isRule(line.preview().replace("…", ""))) {
                afterRule = true;
                blocks.hasRules = true;
                continue;
            }
            if (run != null
                    && above != null
                    && !afterBlank
                    && shaped.cells() == above.cells()
                    && !(above.isLone() && startsTable(shaped, run))) {
                run.add(shaped);
            } else {
                blocks.add(run);
                run = new Block(shaped);
            }
            blocks.lines++;
            above = shaped;
            afterBlank = false;
            afterRule = false;
        }
        blocks.add(run);
        blocks.finish();
        return blocks;
    }

    /** For a line below one that fills a single cell, which is a title if names follow it. */
    private static boolean startsTable(ShapedLine line, Block run) {
        if (line.isLone() || run.lines() == run.loneLines()) {
            return !line.isLone();
        }
        return !line.hasTyped()
                && run.contradictions(line) > 1
                && run.startsWithHeader()
                && run.typedColumns().allMatch(column -> Block.isPure(run.lastLines(), column));
    }

    /** Whether the text is a line of dashes or the like. */
    static boolean isRule(String text) {
        return text.length() >= 3
                && "-=_+|: ".indexOf(text.charAt(0)) >= 0
                && RULE.matcher(text).matches();
    }

    /** Nothing, if no line fills two cells. */
    Optional<Block> largest() {
        return Optional.ofNullable(largest);
    }

    /** Those that are neither blank nor rules. */
    long lines() {
        return lines;
    }

    boolean hasRules() {
        return hasRules;
    }

    private void add(@Nullable Block run) {
        if (run == null) {
            return;
        }
        int continued = -1;
        for (int i = open.size() - 1; i >= 0; i--) {
            Block table = open.get(i);
            if (table.isRepeatedHeader(run.first()) || goesOn(table, run, i == open.size() - 1)) {
                continued = continued < 0
                                || table.filledCells() >= open.get(continued).filledCells()
                        ? i
                        : continued;
            }
            if (table.startsWithHeader()) {
                break;
            }
        }
        open.add(run);
        while (continued >= 0 && open.size() > continued + 1) {
            open.get(continued).append(open.remove(continued + 1));
        }
        if (open.size() > MOST_OPEN) {
            close();
        }
    }

    private static boolean goesOn(Block table, Block run, boolean isNext) {
        ShapedLine line = run.first();
        if (table.lines() == table.loneLines()) {
            return isNext && line.isLone();
        }
        boolean touches = isNext && !line.afterBlank();
        boolean isWider = line.width() > table.width()
                && (line.cells() == 0 || !table.byCells().containsKey(line.cells()));
        if (run.startsWithHeader()) {
            // One word among numbers does not end a table that nothing else ends.
            return touches
                    && !isWider
                    && table.startsWithHeader()
                    && table.contradictions(line) < 2
                    && !table.last().isLone();
        }
        long agreements = table.agreements(line);
        long contradictions = table.contradictions(line);
        if (isWider || (line.width() > table.width() && !line.hasTyped() && !table.startsWithHeader())) {
            boolean isBelowNames = table.lines() == 1
                    && !table.first().hasTyped()
                    && line.hasTyped()
                    && 2 * table.width() > line.width();
            return isBelowNames
                    ? isNext
                    : touches
                            && (table.startsWithHeader()
                                    || (agreements > 0 && contradictions == 0 && run.lines() < table.lines()));
        }
        boolean isAsLong = table.byCells().containsKey(line.cells()) || line.width() == table.width();
        if (touches) {
            // Several whole rows, all narrower and of other kinds, are a table below a long title.
            return isAsLong
                    || table.lines() > 1
                    || run.lines() == 1
                    || line.hasTyped()
                    || line.isLone()
                    || !table.first().hasTyped();
        }
        if (table.typedColumns().findAny().isPresent()) {
            return !line.isLone() && isAsLong && (agreements > contradictions || (isNext && contradictions == 0));
        }
        return !line.isLone() && isAsLong && (isNext || !line.afterBlank());
    }

    private void finish() {
        while (!open.isEmpty()) {
            close();
        }
    }

    private void close() {
        Block block = open.remove(0);
        // What follows without a gap and has no header is for the reader to take or refuse, unless it proves a footer.
        while (!open.isEmpty()
                && !open.get(0).first().afterBlank()
                && !open.get(0).startsWithHeader()
                && !block.last().isLone()
                && open.get(0).lines() < block.lines()) {
            block.append(open.remove(0));
        }
        if (block.lines() > block.loneLines() && (largest == null || size(block) > size(largest))) {
            largest = block;
        }
    }

    // Two columns without a header are most often a preamble's labels and values.
    private static long size(Block block) {
        return block.filledCells() * (block.startsWithHeader() || block.filledCells() > 2 * block.lines() ? 4 : 1);
    }
}
