package io.github.cameltransform.internal.format.fixed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Counts, for each position of a line, how many lines have something there. The runs of such positions are columns. */
final class Spans {
    /** Positions count code points from 0, and the end is not included. */
    record Span(int start, int end) {
        Span to(Span right) {
            return new Span(start, right.end);
        }

        String of(int[] line) {
            return start >= line.length ? "" : new String(line, start, Math.min(end, line.length) - start).strip();
        }
    }

    private long[] filled = new long[0];
    private final BitSet letters = new BitSet();

    void add(int[] line) {
        if (line.length > filled.length) {
            filled = Arrays.copyOf(filled, line.length);
        }
        for (int i = 0; i < line.length; i++) {
            filled[i] += line[i] == ' ' ? 0 : 1;
            if (Character.isLetter(line[i])) {
                letters.set(i);
            }
        }
    }

    /** The runs of positions that more than so many lines fill. */
    List<Span> above(long lines) {
        List<Span> spans = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= filled.length; i++) {
            if (at(i) <= lines) {
                if (start < i) {
                    spans.add(new Span(start, i));
                }
                start = i + 1;
            }
        }
        return spans;
    }

    long at(int position) {
        return position < filled.length ? filled[position] : 0;
    }

    /** How many lines fill its fullest position. */
    long most(Span span) {
        return IntStream.range(span.start(), span.end())
                .mapToLong(this::at)
                .max()
                .orElse(0);
    }

    boolean hasLetters(Span span) {
        return !letters.get(span.start(), span.end()).isEmpty();
    }
}
