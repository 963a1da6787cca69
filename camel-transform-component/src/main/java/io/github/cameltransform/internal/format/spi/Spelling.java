package io.github.cameltransform.internal.format.spi;

import static io.github.cameltransform.internal.support.Quote.literal;

import java.util.Optional;

/** How numbers and dates are written, for typed binding and for a source's {@code types}. */
public record Spelling(char decimalSeparator, Optional<Character> thousandsSeparator, Optional<String> dateFormat) {
    public static final Spelling PLAIN = new Spelling('.', Optional.empty(), Optional.empty());

    /** A number without its thousands separators, and with a point. */
    public String plain(String number) {
        String ungrouped = thousandsSeparator.isEmpty()
                ? number
                : number.replace(thousandsSeparator.get().toString(), "");
        return ungrouped.replace(decimalSeparator, '.');
    }

    /** As {@link #plain}, in SQL. */
    public String plainSql(String number) {
        return decimalSeparator == '.'
                ? ungroupedSql(number)
                : "replace(" + ungroupedSql(number) + ", " + literal(String.valueOf(decimalSeparator)) + ", '.')";
    }

    public String ungroupedSql(String number) {
        return thousandsSeparator
                .map(mark -> "replace(" + number + ", " + literal(mark.toString()) + ", '')")
                .orElse(number);
    }
}
