package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.INTEGER;
import static io.github.cameltransform.internal.zeta.Value.let;
import static io.github.cameltransform.internal.zeta.Value.sql;

import io.github.cameltransform.internal.sql.SqlType;

/** The arithmetic operators. Integers and decimals stay exact, and fail on overflow. */
final class Arithmetic {
    private Arithmetic() {}

    static Value apply(Value leftOperand, String operator, Value rightOperand) {
        Value left = Numbers.of(leftOperand);
        Value right = Numbers.of(rightOperand);
        if (left.isNull() || right.isNull()) {
            return Value.NULL;
        }
        if (left.type().isFloating() || right.type().isFloating()) {
            return floating(left, operator, right);
        }
        if (left.type().isInteger() && right.type().isInteger()) {
            SqlType type = INTEGER.widerInteger(left.type()).widerInteger(right.type());
            return Value.infix(left.as(type), operator.equals("/") ? "//" : operator, right.as(type), type);
        }
        return decimal(left, operator, right);
    }

    static Value negate(Value operand) {
        Value number = Numbers.of(operand);
        return number.isNull() ? number : sql(number.type(), "(- #1)", number);
    }

    private static Value floating(Value left, String operator, Value right) {
        boolean cannotBeZero = right.written()
                .filter(divisor -> Double.parseDouble(divisor) != 0)
                .isPresent();
        if (cannotBeZero || !(operator.equals("/") || operator.equals("%"))) {
            return Value.infix(Numbers.toDouble(left), operator, Numbers.toDouble(right), DOUBLE);
        }
        return let(
                "floating",
                Numbers.toDouble(left),
                Numbers.toDouble(right),
                (dividend, divisor) -> sql(
                        DOUBLE,
                        "case when #2 = 0 then #4 else #1 #3 #2 end",
                        dividend,
                        divisor,
                        operator,
                        Value.failure(DOUBLE, "Division by zero of", dividend)));
    }

    private static Value decimal(Value left, String operator, Value right) {
        int leftScale = left.type().scale();
        int rightScale = right.type().scale();
        if (operator.equals("/")) {
            return Decimals.divide(left, right);
        }
        if (!operator.equals("*")) {
            SqlType type = Numbers.widestDecimal(Math.max(leftScale, rightScale));
            return Value.infix(left.as(type), operator, right.as(type), type);
        }
        if (leftScale + rightScale > SqlType.Decimal.MAX_PRECISION) {
            throw Refusal.mismatch("The product of " + left.type().sql() + " and "
                    + right.type().sql()
                    + " has more than 38 digits after the point. CAST one of them to a smaller scale.");
        }
        return Value.infix(
                left.as(Numbers.widestDecimal(leftScale)),
                operator,
                right.as(Numbers.widestDecimal(rightScale)),
                Numbers.widestDecimal(leftScale + rightScale));
    }
}
