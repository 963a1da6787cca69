package io.github.cameltransform.starter.manual;

/** A fenced block of the manual. The page is a path from the project's root. */
record Snippet(String page, int line, String language, String text) {
    @Override
    public String toString() {
        return page + ":" + line;
    }
}
