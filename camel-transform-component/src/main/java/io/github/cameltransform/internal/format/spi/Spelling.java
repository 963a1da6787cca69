package io.github.cameltransform.internal.format.spi;

import java.util.Optional;

/** How numbers and dates are written, for typed binding. */
public record Spelling(char decimalSeparator, Optional<Character> thousandsSeparator, Optional<String> dateFormat) {
    public static final Spelling PLAIN = new Spelling('.', Optional.empty(), Optional.empty());
}
