package io.github.cameltransform.internal.format.csv;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.Spelling;
import java.util.Optional;

/** Reads a source's {@code csv} member. */
final class CsvOptionsReader {
    private CsvOptionsReader() {}

    static CsvOptions read(Member member, boolean typed) {
        Member.Members csv = member.members(
                "delimiter",
                "quote",
                "skip",
                "skip_blank_rows",
                "header",
                "encoding",
                "nulls",
                "quoted_nulls",
                "decimal_separator",
                "thousands_separator",
                "date_format");
        Optional<Character> delimiter = csv.optional("delimiter").map(CsvOptionsReader::character);
        Optional<Character> quote = csv.optional("quote")
                .map(given -> given.text().isEmpty() ? Optional.<Character>empty() : Optional.of(character(given)))
                .orElse(CsvOptions.DEFAULTS.quote());
        if (quote.isPresent()
                && (quote.equals(delimiter)
                        || (delimiter.isEmpty() && CsvOptions.USUAL_DELIMITERS.contains(quote.get())))) {
            throw member.invalid("has a quote that could be the delimiter. State two different characters.");
        }
        return new CsvOptions(
                delimiter,
                quote,
                csv.optional("skip").map(Member::count),
                csv.optional("skip_blank_rows").map(Member::flag).orElse(true),
                csv.optional("header").map(Member::flag).orElse(true),
                csv.optional("encoding").map(Member::charset),
                csv.optional("nulls").map(nulls -> nulls.list(Member::text)).orElse(CsvOptions.DEFAULTS.nulls()),
                csv.optional("quoted_nulls").map(Member::flag).orElse(true),
                spelling(member, csv, typed));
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
                    "says how numbers or dates are spelled, which text binding would ignore. Add binding: typed to the source.");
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
