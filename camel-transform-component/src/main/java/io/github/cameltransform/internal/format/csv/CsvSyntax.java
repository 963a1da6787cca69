package io.github.cameltransform.internal.format.csv;

import java.util.List;
import java.util.Optional;

/**
 * How a line of CSV is split into cells.
 *
 * @param delimiter absent when it is to be found
 * @param quote absent when the file has no quoting
 */
public record CsvSyntax(
        Optional<String> delimiter,
        Optional<Character> quote,
        Optional<Character> escape,
        boolean trim,
        boolean unwrapFormulas) {

    /** The delimiter that stands for any run of spaces and tabs. It is too long to be meant literally. */
    public static final String WHITESPACE = "whitespace";

    /** Those among which a file's own is looked for. */
    public static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");

    public static final CsvSyntax USUAL =
            new CsvSyntax(Optional.empty(), Optional.of('"'), Optional.empty(), false, false);

    public CsvSyntax withDelimiter(String other) {
        return new CsvSyntax(Optional.of(other), quote, escape, trim, unwrapFormulas);
    }

    CsvSyntax withMarks(Optional<Character> otherQuote, Optional<Character> otherEscape) {
        return new CsvSyntax(delimiter, otherQuote, otherEscape, trim, unwrapFormulas);
    }

    List<String> possibleDelimiters() {
        return delimiter.map(List::of).orElse(USUAL_DELIMITERS);
    }

    /** The characters that delimiters may hold. */
    String delimiterCharacters() {
        return String.join("", possibleDelimiters()).replace(WHITESPACE, " \t");
    }

    /** The characters of a row whose cells are all empty. */
    String separators() {
        return delimiterCharacters() + quote.map(String::valueOf).orElse("");
    }
}
