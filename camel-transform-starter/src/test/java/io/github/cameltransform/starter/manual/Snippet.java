package io.github.cameltransform.starter.manual;

import java.util.List;

/** A fenced block of the manual. The page is a path from the project's root, and the labels follow the language. */
public record Snippet(String page, int line, String language, List<String> labels, String text) {
    /** Commands after a {@code $}, each with what it prints. */
    public boolean isSession() {
        return language.equals("console");
    }

    /** Its first label is then the file's name. */
    public boolean isFile() {
        return !labels.isEmpty();
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
