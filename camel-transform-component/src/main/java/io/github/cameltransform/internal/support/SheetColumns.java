package io.github.cameltransform.internal.support;

/** The letters by which a spreadsheet names its columns: A is 1, and AA is 27. */
public final class SheetColumns {
    private SheetColumns() {}

    public static String letters(int column) {
        return column == 0 ? "" : letters((column - 1) / 26) + (char) ('A' + (column - 1) % 26);
    }

    /** Of capital letters. */
    public static int number(String letters) {
        return letters.chars().reduce(0, (number, letter) -> number * 26 + letter - 'A' + 1);
    }
}
