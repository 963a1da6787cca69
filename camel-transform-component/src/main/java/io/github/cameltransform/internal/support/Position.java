package io.github.cameltransform.internal.support;

import io.github.cameltransform.api.TransformError;

/** A place in a text, counted from 1. */
public record Position(int line, int column) {
    private static final int CONTEXT = 60;

    public static Position at(String text, int index) {
        int end = Math.min(index, text.length());
        int lineStart = text.lastIndexOf('\n', end - 1) + 1;
        int line = 1 + (int) text.chars().limit(end).filter(c -> c == '\n').count();
        return new Position(line, end - lineStart + 1);
    }

    /** Gives the error this line, and an excerpt of the text with a caret. */
    public TransformError mark(TransformError error, String text) {
        String shown = text.lines().skip(line - 1L).findFirst().orElse("").replaceAll("\\p{Cc}", " ");
        int caret = Math.min(Math.max(column - 1, 0), shown.length());
        int from = Math.max(0, caret - CONTEXT);
        String excerpt = shown.substring(from, Math.min(shown.length(), caret + CONTEXT));
        return error.withLine(line).withExcerpt(excerpt + "\n" + " ".repeat(caret - from) + "^");
    }

    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
