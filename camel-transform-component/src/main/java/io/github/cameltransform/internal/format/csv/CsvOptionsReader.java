package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.spi.Spelling;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a source's {@code csv} member. */
final class CsvOptionsReader {
    private static final int MAX_DELIMITER = 8;

    private CsvOptionsReader() {}

    static CsvOptions read(Member member, boolean typed) {
        Member.Members csv = member.members(
                "delimiter",
                "quote",
                "escape",
                "skip",
                "comment",
                "footer",
                "only",
                "skip_blank_rows",
                "short_rows",
                "trim",
                "unwrap_formulas",
                "header",
                "header_rows",
                "names",
                "encoding",
                "nulls",
                "quoted_nulls",
                "decimal_separator",
                "thousands_separator",
                "date_format");
        return new CsvOptions(
                syntax(member, csv),
                Layout.read("csv", csv),
                csv.optional("skip_blank_rows").map(Member::flag).orElse(true),
                csv.optional("short_rows")
                        .filter(rows -> rows.oneOf("refuse", "pad").equals("pad"))
                        .isPresent(),
                csv.optional("encoding").map(Member::charset),
                csv.optional("nulls").map(nulls -> nulls.list(Member::text)).orElse(CsvOptions.DEFAULTS.nulls()),
                csv.optional("quoted_nulls").map(Member::flag).orElse(true),
                spelling(member, csv, typed));
    }

    private static CsvSyntax syntax(Member member, Member.Members csv) {
        Optional<Character> quote = csv.optional("quote")
                .map(given -> given.text().isEmpty() ? Optional.<Character>empty() : Optional.of(character(given)))
                .orElse(CsvSyntax.USUAL.quote());
        CsvSyntax syntax = new CsvSyntax(
                csv.optional("delimiter").map(CsvOptionsReader::delimiter),
                quote,
                // A quote escapes itself in any case.
                csv.optional("escape")
                        .map(CsvOptionsReader::character)
                        .filter(escape -> !quote.equals(Optional.of(escape))),
                csv.optional("trim").map(Member::flag).orElse(false),
                csv.optional("unwrap_formulas").map(Member::flag).orElse(false));
        Predicate<Character> isInDelimiter =
                mark -> syntax.delimiterCharacters().indexOf(mark) >= 0;
        if (quote.filter(isInDelimiter).isPresent()) {
            throw member.invalid("has a quote that could be the delimiter. State two different characters.");
        }
        if (syntax.escape().filter(isInDelimiter).isPresent()) {
            throw member.invalid("has an escape that could be the delimiter. State two different characters.");
        }
        return syntax;
    }

    private static String delimiter(Member member) {
        String text = member.text();
        if (!text.equals(CsvSyntax.WHITESPACE) && !text.matches("[^\\r\\n]{1," + MAX_DELIMITER + "}")) {
            throw member.invalid(
                    "must be the word whitespace, or one to " + MAX_DELIMITER + " characters without a line end.");
        }
        if (text.equals("\\t")) {
            throw member.invalid("is a backslash and a t. Write a tab as \"\\t\", in double quotes.");
        }
        return text;
    }

    private static Spelling spelling(Member member, Member.Members csv, boolean typed) {
        Spelling spelling = new Spelling(
                csv.optional("decimal_separator")
                        .map(CsvOptionsReader::separator)
                        .orElse('.'),
                csv.optional("thousands_separator").map(CsvOptionsReader::separator),
                csv.optional("date_format").map(Member::name));
        if (spelling.thousandsSeparator().equals(Optional.of(spelling.decimalSeparator()))) {
            throw member.invalid("has one character as both thousands_separator and decimal_separator. State both.");
        }
        if (!typed && !spelling.equals(Spelling.PLAIN)) {
            throw member.invalid(
                    "says how numbers or dates are spelled, which text binding would ignore. Add binding: typed to the source, or state its types.");
        }
        return spelling;
    }

    private static char separator(Member member) {
        char separator = character(member);
        if (Character.isLetterOrDigit(separator) || separator == '-' || separator == '+') {
            throw member.invalid("is part of a number itself. Use a mark such as a point, a comma or a space.");
        }
        return separator;
    }

    private static char character(Member member) {
        String text = member.text();
        if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
            throw member.invalid(
                    "must be one character, and not a line end. Write a tab as \"\\t\", in double quotes.");
        }
        return text.charAt(0);
    }
}
