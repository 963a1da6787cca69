package io.github.cameltransform.internal.sql;

/** SQL that carries the numbers of JSON through DuckDB's JSON functions, which would read them as doubles. */
public final class JsonDigits {
    /** Not a character in any text. */
    private static final String MARK = "\uFDD0";

    private static final String UP_TO_A_NUMBER = "((?:\"(?:[^\"\\\\]|\\\\.)*\"|[^\"\\d-])*)([-\\d][\\w.+-]*)";

    private JsonDigits() {}

    /** Valid JSON, with each number as a marked string. */
    public static String guarded(String json) {
        // The added number ends the last match, which keeps the search from starting again inside a string.
        return "left(regexp_replace(" + json + "::varchar || ' 0', '" + UP_TO_A_NUMBER + "', '\\1\"" + MARK
                + "\\2\"', 'g'), -5)";
    }

    /** A part of guarded JSON, or the text of one, with its numbers as they were written. */
    public static String restored(String part) {
        return "regexp_replace(" + part + "::varchar, '\"" + MARK + "([^\"]*)\"|^" + MARK + "', '\\1', 'g')";
    }

    /** A JSON string without its quotes, and any other value as it is written. */
    public static String text(String json) {
        return restored("json_extract_string(" + guarded(json) + ", '$')");
    }
}
