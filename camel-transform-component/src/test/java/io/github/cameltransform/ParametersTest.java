package io.github.cameltransform;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.select;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.support.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Java values and the start of the run; parameters.cases has the SQL. */
class ParametersTest {

    private static Recipes echo(String type) {
        return select("select $p as p", "p:" + type).member("parameters", List.of(Map.of("name", "p", "type", type)));
    }

    static Stream<Arguments> accepted() {
        OffsetDateTime instant = OffsetDateTime.parse("2024-03-01T10:00:00.123456Z");
        return Stream.of(
                arguments("string", "", ""),
                arguments("integer", (short) -7, -7L),
                arguments("integer", "9223372036854775807", Long.MAX_VALUE),
                arguments("decimal", 0.1, new BigDecimal("0.1")),
                arguments("decimal", new BigDecimal("1E+3"), new BigDecimal("1000")),
                arguments("decimal", "-." + "9".repeat(38), new BigDecimal("-." + "9".repeat(38))),
                arguments("float", Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY),
                arguments("float", "4.9e-324", Double.MIN_VALUE),
                arguments("boolean", "TRUE", true),
                arguments("date", LocalDate.of(1, 1, 1), LocalDate.of(1, 1, 1)),
                arguments("timestamp", instant.plusNanos(789).atZoneSameInstant(ZoneId.of("Asia/Tokyo")), instant),
                arguments("timestamp", "2024-03-01 11:00:00.123456+01:00", instant),
                arguments("json", Map.of("a", List.of(1)), Json.parse("{\"a\":[1]}")));
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments("string", 7),
                arguments("string", "a\0b"),
                arguments("integer", "1.0"),
                arguments("integer", 1.5),
                arguments("integer", "9223372036854775808"),
                arguments("integer", "١"),
                arguments("decimal", "1,5"),
                arguments("decimal", "1e38"),
                arguments("float", "1e999"),
                arguments("float", "1f"),
                arguments("boolean", "yes"),
                arguments("date", "01/02/2024"),
                arguments("date", LocalDate.MAX),
                arguments("timestamp", "2024-03-01T10:00:00"),
                arguments("timestamp", LocalDateTime.of(2024, 3, 1, 10, 0)),
                arguments("json", ""),
                arguments("json", "{}".getBytes(UTF_8)),
                arguments("json", "\"\\ud800\""),
                arguments("json", "{} x"));
    }

    @ParameterizedTest
    @MethodSource("accepted")
    void aValueArrivesExactly(String type, Object given, Object expected) {
        assertThat(Recipes.rows(echo(type).run(RunOptions.defaults().withParameter("p", given))))
                .containsExactly(List.of(expected));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aValueOfAnotherTypeIsRefused(String type, Object given) {
        TransformError error = echo(type).refusal(RunOptions.defaults().withParameter("p", given));
        assertThat(error.code()).isEqualTo(ErrorCode.RUN_RECIPE_INVALID);
        assertThat(error.detail()).startsWith("parameter p is");
    }

    @Test
    void aCheckNeedsNoValueButKnowsTheType() {
        assertThat(ENGINE.check(echo("date").recipe(), RunOptions.defaults()).problems())
                .isEmpty();
        assertThat(ENGINE.check(echo("date").columns("p:string").recipe(), RunOptions.defaults())
                        .problems())
                .extracting(TransformError::code)
                .containsExactly(ErrorCode.TRANSFORM_COLUMN_TYPE_MISMATCH);
    }

    @Test
    void aPinnedClockShowsTheStartOfTheRunAndRecordsIt() {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);
        Table table = select("select now() as t", "t:timestamp")
                .member("clock", "pinned")
                .run();
        Instant shown = ((OffsetDateTime) Recipes.rows(table).get(0).get(0)).toInstant();

        assertThat(shown).isBetween(before, Instant.now());
        assertThat(Json.parse(table.runRecord().toJson())
                        .at("/parameters/as_of")
                        .asText())
                .isEqualTo(shown.toString());
    }
}
