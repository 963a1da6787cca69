package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.BIGINT;
import static io.github.cameltransform.internal.sql.SqlType.BOOLEAN;
import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.HUGEINT;
import static io.github.cameltransform.internal.sql.SqlType.INTEGER;
import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;
import static io.github.cameltransform.internal.support.Quote.literal;
import static io.github.cameltransform.internal.zeta.Value.sql;

import io.github.cameltransform.internal.sql.SqlType;
import java.math.BigInteger;
import java.util.Optional;

/** Literals, with the types that Zeta gives them. */
final class Literals {
    private static final int LONGEST_WHOLE_NUMBER = 100;

    private Literals() {}

    static Value text(String text) {
        return of(text, VARCHAR);
    }

    static Value truth(boolean truth) {
        return sql(BOOLEAN, Boolean.toString(truth));
    }

    static Value number(String written) {
        if (!written.matches("[+-]?\\d+")) {
            return of(written, DOUBLE);
        }
        int bits = written.length() > LONGEST_WHOLE_NUMBER ? Integer.MAX_VALUE : new BigInteger(written).bitLength();
        if (bits >= 128) {
            throw Refusal.invalid("holds a whole number that does not fit in 128 bits. Add .0 to make it a DOUBLE.");
        }
        return of(written, bits < Integer.SIZE ? INTEGER : bits < Long.SIZE ? BIGINT : HUGEINT);
    }

    /** Refuses now what the cast would fail on at the first row. */
    static Value moment(String written, SqlType type) {
        if (!Casts.readsAsMoment(written, type)) {
            throw Refusal.invalid("has the literal " + literal(written) + ", which is not a valid " + type.sql()
                    + ". Write it as in ISO 8601, such as '2024-01-31' or '10:00:00'.");
        }
        return Casts.cast(text(written), type);
    }

    private static Value of(String written, SqlType type) {
        return new Value(literal(written) + "::" + type.sql(), type, Optional.of(written), "");
    }
}
