package io.github.cameltransform.internal.format.values;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An integer, a decimal or a double, which must hold every digit that is written. */
final class NumberType implements ValueType {
    private static final int DIGITS_OF_ANY_DOUBLE = 15;
    /** DuckDB's cast is not trusted with a run of zeros that is longer than any decimal. */
    private static final int MOST_CASTABLE_CHARACTERS = 60;

    private static final Pattern NOT_FINITE = Pattern.compile("(?i) *+(nan|[-+]?inf(inity)?) *+");

    private final SqlType type;
    private final Spelling spelling;
    private final boolean isInteger;
    private final boolean isDouble;
    private final int bits;
    private final int scale;
    /** Any number with so many whole digits fits. */
    private final int safeDigits;

    NumberType(SqlType type, Spelling spelling) {
        this.type = type;
        this.spelling = spelling;
        isInteger = type.isInteger();
        isDouble = type.isFloating();
        bits = type.equals(SqlType.TINYINT) ? Byte.SIZE : type.equals(SqlType.SMALLINT) ? Short.SIZE : Long.SIZE;
        scale = type instanceof SqlType.Decimal decimal ? decimal.scale() : 0;
        safeDigits = type instanceof SqlType.Decimal decimal
                ? decimal.precision() - scale
                : Long.toString(largestInteger()).length() - 1;
    }

    @Override
    public SqlType type() {
        return type;
    }

    @Override
    public @Nullable String normalized(Cell cell) {
        Numeral numeral = numeral(cell);
        if (numeral == null) {
            return isDouble && NOT_FINITE.matcher(cell.text()).matches()
                    ? cell.text().strip()
                    : null;
        }
        String plain = plain(cell);
        if (surelyFits(numeral, plain)) {
            return plain;
        }
        BigDecimal exact = new BigDecimal(plain);
        if (excess(exact).isPresent()) {
            return null;
        }
        return isDouble
                ? NumberOutput.toString(Double.parseDouble(plain), true)
                : exact.setScale(scale).toPlainString();
    }

    @Override
    public String misfit(Cell cell) {
        if (numeral(cell) != null) {
            return excess(new BigDecimal(plain(cell))).orElseThrow();
        } else if (isInteger) {
            Numeral written = Numeral.of(cell.text(), spelling);
            return written != null && written.fractionDigits() == 0
                    ? "is not written as a whole number"
                    : "is not a whole number";
        }
        boolean hasOtherMarks = cell.text().matches(" *+[-+]?\\d++([.,' ]\\d++)++ *+");
        return "is not a number" + (hasOtherMarks ? " in the form " + example() : "");
    }

    @Override
    public boolean isCastable(CharSequence text) {
        Numeral numeral = Numeral.of(text, spelling);
        if (numeral != null && surelyFits(numeral, text)) {
            return true;
        }
        return (isDouble || isInteger)
                && text.length() <= MOST_CASTABLE_CHARACTERS
                && normalized(new Cell(Cell.Kind.UNTYPED, text.toString())) != null;
    }

    @Override
    public String castAsSpelled(String text) {
        return cast(isInteger ? spelling.ungroupedSql(text) : spelling.plainSql(text));
    }

    /** Text such as 1.000 is no whole number, as its point may be meant to mark thousands. */
    private @Nullable Numeral numeral(Cell cell) {
        Numeral numeral = Numeral.of(cell.text(), spellingOf(cell));
        boolean isDoubtful =
                numeral != null && isInteger && !cell.isNumber() && (numeral.hasPoint() || numeral.hasExponent());
        return isDoubtful ? null : numeral;
    }

    private Spelling spellingOf(Cell cell) {
        return cell.isNumber() ? Spelling.PLAIN : spelling;
    }

    private String plain(Cell cell) {
        return spellingOf(cell).plain(Texts.withoutSpaces(cell.text()));
    }

    private boolean surelyFits(Numeral numeral, CharSequence text) {
        if (numeral.hasExponent() || text.length() > MOST_CASTABLE_CHARACTERS) {
            return false;
        } else if (isDouble) {
            return numeral.wholeDigits() + numeral.fractionDigits() <= DIGITS_OF_ANY_DOUBLE;
        }
        return numeral.wholeDigits() <= safeDigits
                && (isInteger ? !numeral.hasPoint() : numeral.fractionDigits() <= scale);
    }

    /** What the number has too much of, if anything. */
    private Optional<String> excess(BigDecimal number) {
        BigDecimal exact = number.stripTrailingZeros();
        if (isDouble) {
            return excessForDouble(exact);
        } else if (exact.scale() > scale) {
            return Optional.of(
                    scale == 0 ? "is not a whole number" : "has more than " + Names.counted(scale, "decimal place"));
        } else if (isInteger) {
            return Optional.of("is not between " + (-largestInteger() - 1) + " and " + largestInteger())
                    .filter(words -> exact.toBigInteger().bitLength() >= bits);
        }
        return Optional.of("has more than " + Names.counted(safeDigits, "digit") + " before its decimal places")
                .filter(words -> exact.signum() != 0 && exact.precision() - exact.scale() > safeDigits);
    }

    /** A double holds a number if it gives the same digits back. */
    private static Optional<String> excessForDouble(BigDecimal exact) {
        double nearest = exact.doubleValue();
        if (!Double.isFinite(nearest)) {
            return Optional.of("is too large");
        }
        boolean isHeld = new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(exact) == 0
                || new BigDecimal(nearest)
                                .round(new MathContext(exact.precision()))
                                .compareTo(exact)
                        == 0;
        return isHeld ? Optional.empty() : Optional.of("has more digits than can be kept");
    }

    private long largestInteger() {
        return Long.MAX_VALUE >> (Long.SIZE - bits);
    }

    private String example() {
        return "1" + spelling.thousandsSeparator().map(String::valueOf).orElse("") + "234" + spelling.decimalSeparator()
                + "5";
    }
}
