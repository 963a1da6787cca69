package io.github.cameltransform.internal.zeta;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.cameltransform.internal.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Seeded random numbers, many to a query, against BigDecimal. */
class NumberPropertiesTest {
    private static final int ROWS = 300;
    private static final List<String> TYPES = List.of(
            "TINYINT",
            "BIGINT",
            "UBIGINT",
            "HUGEINT",
            "DECIMAL(9,2)",
            "DECIMAL(38,0)",
            "DECIMAL(38,18)",
            "DECIMAL(38,38)",
            "FLOAT",
            "DOUBLE");
    private static final Map<String, IntPredicate> OPERATORS = Map.of(
            "=",
            order -> order == 0,
            "!=",
            order -> order != 0,
            "<",
            order -> order < 0,
            "<=",
            order -> order <= 0,
            ">",
            order -> order > 0,
            ">=",
            order -> order >= 0);
    private static final List<SqlType.Decimal> TARGETS = List.of(
            new SqlType.Decimal(3, 0),
            new SqlType.Decimal(10, 2),
            new SqlType.Decimal(38, 0),
            new SqlType.Decimal(38, 17),
            new SqlType.Decimal(38, 38));

    private static Database database;
    private final Random random = new Random(20240229);
    private final Map<String, Function<List<Object>, Object>> properties = new LinkedHashMap<>();

    @BeforeAll
    static void open() {
        database = new Database();
    }

    @AfterAll
    static void close() {
        database.close();
    }

    @Test
    void comparesEachPairOfTypes() {
        List<String> operators = new ArrayList<>(new TreeSet<>(OPERATORS.keySet()));
        for (int left = 0; left < TYPES.size(); left++) {
            for (int right = 0; right < TYPES.size(); right++) {
                int one = left;
                int other = right;
                for (String operator : List.of("=", operators.get(random.nextInt(operators.size())))) {
                    properties.put(
                            "n" + one + " " + operator + " n" + other,
                            row -> holds(row.get(one), operator, row.get(other)));
                }
            }
            int subject = left;
            properties.put(
                    "n" + subject + " in (n1, n6, n8)",
                    row -> Stream.of(1, 6, 8).anyMatch(i -> holds(row.get(subject), "=", row.get(i))));
            properties.put(
                    "case n" + subject + " when n5 then 1 when n9 then 2 end",
                    row -> holds(row.get(subject), "=", row.get(5))
                            ? Integer.valueOf(1)
                            : holds(row.get(subject), "=", row.get(9)) ? 2 : null);
        }
        check(TYPES, this::nearlyEqualNumbers);
    }

    @Test
    void castsNumbers() {
        for (int i = 0; i < TYPES.size(); i++) {
            int column = i;
            for (SqlType.Decimal target : TARGETS) {
                properties.put(
                        "try_cast(n" + i + " as " + target.sql() + ")", row -> toDecimal(row.get(column), target));
            }
            properties.put("try_cast(n" + i + " as bigint)", row -> toLong(row.get(column)));
            properties.put("cast(n" + i + " as double)", row -> Double.valueOf(printed(row.get(column))));
        }
        check(TYPES, this::nearlyEqualNumbers);
    }

    @Test
    void castsText() {
        TARGETS.forEach(
                target -> properties.put("try_cast(n0 as " + target.sql() + ")", row -> toDecimal(row.get(0), target)));
        check(List.of("VARCHAR"), () -> {
            BigDecimal number = number();
            return List.of(
                    switch (random.nextInt(3)) {
                        case 0 -> number.toPlainString();
                        case 1 -> number.unscaledValue() + "e" + (random.nextInt(70) - 60);
                        default -> number.toPlainString() + "0".repeat(random.nextInt(45)) + "1";
                    });
        });
    }

    @Test
    void printsAndRoundsDoubles() {
        properties.put("cast(cast(n0 as string) as double)", row -> row.get(0));
        properties.put(
                "regexp_like(cast(n0 as string), '^-?[1-9][.](0|[0-9]*[1-9])E-?[1-9][0-9]*$')",
                row -> row.get(0).toString().contains("E"));
        properties.put(
                "round(n0, n1)",
                row -> new BigDecimal(printed(row.get(0)))
                        .setScale((Integer) row.get(1), RoundingMode.HALF_UP)
                        .doubleValue());
        check(List.of("DOUBLE", "INTEGER"), () -> List.of(number().doubleValue(), random.nextInt(12) - 4));
    }

    @Test
    void computesWithDecimals() {
        List<Integer> scales = List.of(0, 2, 18);
        for (int left = 0; left < scales.size(); left++) {
            for (int right = 0; right < scales.size(); right++) {
                int one = left;
                int other = right;
                int scale = Math.max(scales.get(one), scales.get(other));
                Map<String, BiFunction<BigDecimal, BigDecimal, BigDecimal>> operations = Map.of(
                        "-", BigDecimal::subtract,
                        "/", (a, b) -> a.divide(b, scale, RoundingMode.UP),
                        "%", (a, b) -> a.remainder(b).setScale(scale, RoundingMode.UNNECESSARY));
                operations.forEach((operator, operation) -> properties.put(
                        "n" + one + operator + "n" + other,
                        row -> operation.apply((BigDecimal) row.get(one), (BigDecimal) row.get(other))));
            }
            int column = left;
            properties.put("n1 * n" + left, row -> ((BigDecimal) row.get(1)).multiply((BigDecimal) row.get(column)));
            properties.put(
                    "round(n" + left + ", 1)", row -> ((BigDecimal) row.get(column)).setScale(1, RoundingMode.HALF_UP));
        }
        check(
                scales.stream().map(scale -> "DECIMAL(38," + scale + ")").toList(),
                () -> scales.stream()
                        .<Object>map(scale -> new BigDecimal(
                                        new BigInteger(20 + 3 * scale, random).add(BigInteger.ONE), scale)
                                .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1)))
                        .toList());
    }

    private void check(List<String> types, Supplier<List<Object>> generator) {
        List<List<Object>> rows = Stream.generate(generator).limit(ROWS).toList();
        String lines = rows.stream()
                .map(row -> row.stream().map(NumberPropertiesTest::printed).collect(joining(" ")))
                .collect(joining(";"));
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> "cells[%d]::%s as n%d".formatted(i + 1, types.get(i), i))
                .collect(joining(", "));
        List<String> expressions = List.copyOf(properties.keySet());
        List<List<String>> results = database.holding("select " + columns
                        + " from (select string_split(unnest(string_split('" + lines + "', ';')), ' ') as cells)")
                .evaluate(expressions);
        assertThat(results).hasSize(ROWS);
        for (int row = 0; row < ROWS; row++) {
            for (int i = 0; i < expressions.size(); i++) {
                assertThat(results.get(row).get(i))
                        .as("%s over %s", expressions.get(i), rows.get(row))
                        .isEqualTo(
                                Shown.ofJava(properties.get(expressions.get(i)).apply(rows.get(row))));
            }
        }
    }

    /** One number as each type holds it, now and then off by the last digit: that is where comparisons go wrong. */
    private List<Object> nearlyEqualNumbers() {
        BigDecimal number = number();
        List<Object> row = new ArrayList<>();
        for (int[] digits : new int[][] {{2, 0}, {18, 0}, {19, 0}, {38, 0}, {9, 2}, {38, 0}, {38, 18}, {38, 38}}) {
            BigInteger unscaled = number.setScale(digits[1], RoundingMode.DOWN)
                    .unscaledValue()
                    .add(BigInteger.valueOf(random.nextInt(5) / 4));
            row.add(new BigDecimal(unscaled.remainder(BigInteger.TEN.pow(digits[0])), digits[1]));
        }
        row.set(2, ((BigDecimal) row.get(2)).abs());
        // Six digits and below a million: other floats can have two spellings that are equally right.
        BigDecimal brief = number.remainder(BigDecimal.valueOf(1_000_000)).round(new MathContext(6));
        row.add(random.nextInt(30) == 0 ? -0.0f : brief.floatValue());
        row.add(random.nextInt(30) == 0 ? Double.NaN : number.doubleValue());
        return row;
    }

    private BigDecimal number() {
        BigInteger digits = new BigInteger(1 + random.nextInt(random.nextBoolean() ? 12 : 126), random);
        BigDecimal number = new BigDecimal(digits, random.nextInt(random.nextBoolean() ? 4 : 39));
        return random.nextBoolean() ? number : number.negate();
    }

    private static boolean holds(Object left, String operator, Object right) {
        if (left instanceof BigDecimal one && right instanceof BigDecimal other) {
            return OPERATORS.get(operator).test(one.compareTo(other));
        }
        double one = left instanceof Float narrow ? narrow.doubleValue() : Double.parseDouble(printed(left));
        double other = right instanceof Float narrow ? narrow.doubleValue() : Double.parseDouble(printed(right));
        return (Double.isNaN(one) || Double.isNaN(other))
                ? operator.equals("!=")
                : OPERATORS.get(operator).test(Double.compare(one + 0.0, other + 0.0));
    }

    private static BigDecimal toDecimal(Object value, SqlType.Decimal target) {
        if (value.equals(Double.NaN)) {
            return null;
        }
        RoundingMode mode =
                value instanceof Double || value instanceof Float ? RoundingMode.HALF_UP : RoundingMode.CEILING;
        BigDecimal rounded = new BigDecimal(printed(value)).setScale(target.scale(), mode);
        return rounded.precision() > target.precision() ? null : rounded;
    }

    private static Long toLong(Object value) {
        if (value.equals(Double.NaN)) {
            return null;
        }
        BigInteger whole = (value instanceof BigDecimal exact ? exact : new BigDecimal(((Number) value).doubleValue()))
                .toBigInteger();
        return whole.bitLength() < Long.SIZE ? whole.longValue() : null;
    }

    // Java 17's own toString does not always give the shortest digits.
    private static String printed(Object value) {
        if (value instanceof Double number) {
            return NumberOutput.toString(number.doubleValue(), true);
        } else if (value instanceof Float number) {
            return NumberOutput.toString(number.floatValue(), true);
        }
        return value instanceof BigDecimal exact ? exact.toPlainString() : value.toString();
    }
}
