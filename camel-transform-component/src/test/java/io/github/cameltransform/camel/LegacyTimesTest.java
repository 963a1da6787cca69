package io.github.cameltransform.camel;

import static io.github.cameltransform.Recipes.ENGINE;
import static io.github.cameltransform.Recipes.select;
import static io.github.cameltransform.Recipes.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.RowQuery;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The times of java.util and java.sql mean the same wherever they go in, whatever the JVM's zone. */
@SuppressWarnings("JavaUtilDate")
class LegacyTimesTest {
    private static final Map<String, Function<Instant, Object>> CLASSES = Map.of(
            "Timestamp", Timestamp::from,
            "Date", Date::from,
            "Calendar", instant -> GregorianCalendar.from(instant.atZone(ZoneId.systemDefault())));

    private final TimeZone hostZone = TimeZone.getDefault();

    @AfterEach
    void restoreTheZone() {
        TimeZone.setDefault(hostZone);
    }

    @ParameterizedTest
    @CsvSource({
        "Timestamp, Europe/Berlin, 2025-10-26T00:30:00Z, 2025-10-26T01:30:00Z",
        "Timestamp, America/New_York, 2025-11-02T05:30:00.123456Z, 2025-11-02T06:30:00.123456Z",
        "Timestamp, UTC, 2025-10-26T00:30:00Z, 2025-10-26T01:30:00Z",
        "Date, Europe/Berlin, 2025-10-26T00:30:00Z, 2025-10-26T01:30:00Z",
        "Calendar, Australia/Lord_Howe, 2025-04-05T14:45:00Z, 2025-04-05T15:15:00Z"
    })
    void twoInstantsWithOneLocalTimeStayTwo(
            String type, String zone, Instant first, Instant second, @TempDir Path directory) throws IOException {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        List<Map<String, Object>> rows = Stream.of(first, second)
                .map(CLASSES.get(type))
                .map(time -> Map.of("seen", time))
                .toList();
        RunOptions data = RunOptions.defaults().withData(SourceData.rows(rows));
        String both = "seen\n" + first + "\n" + second + "\n";

        try (TransformEngine engine = TransformEngine.create()) {
            Path file = directory.resolve("db.duckdb");
            for (String column :
                    type.equals("Timestamp") ? List.of("timestamptz") : List.of("timestamptz", "timestamp")) {
                String table = "keyed_" + column;
                engine.execute(
                        file,
                        "create table " + table + " (seen " + column + " primary key)",
                        RunOptions.defaults().withWrites());
                engine.insert(file, table, SourceData.rows(rows), RunOptions.defaults());
                assertThat(text(engine.execute(
                                file,
                                "select seen::timestamptz as seen from " + table + " order by 1",
                                RunOptions.defaults())))
                        .isEqualTo(both);
            }
        }
        for (String binding : List.of("text", "typed")) {
            assertThat(text(select("select seen::timestamptz as seen from t", "seen:timestamp")
                            .source(Map.of("name", "t", "binding", binding))
                            .run(data)))
                    .isEqualTo(both);
        }
        assertThat(queried(rows))
                .extracting(row -> row.get("seen"))
                .containsExactly(first.atOffset(ZoneOffset.UTC), second.atOffset(ZoneOffset.UTC));
        assertThat(RecordedJson.of(rows)).isEqualTo("[{\"seen\":\"%s\"},{\"seen\":\"%s\"}]", first, second);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pacific/Auckland", "America/Los_Angeles"})
    void aJdbcDateOrTimeAndAFirstDayKeepTheirFields(String zone) throws IOException {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        java.sql.Date day = java.sql.Date.valueOf("2024-03-01");
        Time time = new Time(Time.valueOf("10:00:00").getTime() + 250);
        List<Object> values = List.of(day, time, Time.valueOf("10:00:00"), Timestamp.valueOf("0001-01-01 00:00:00"));
        String json = "[\"2024-03-01\",\"10:00:00.25\",\"10:00:00\",\"0001-01-01T00:00:00Z\"]";

        assertThat(RecordedJson.of(values)).isEqualTo(json);
        assertThat(inARecipe(Map.of("v", values))).isEqualTo(json);
        assertThat(queried(List.of(Map.of("d", day, "t", time))))
                .containsExactly(Map.of("d", LocalDate.of(2024, 3, 1), "t", LocalTime.parse("10:00:00.25")));
    }

    @Test
    void aDateIsJacksonsTextInARecipeUnderEitherBinding() {
        RunOptions data = RunOptions.defaults().withData(SourceData.rows(List.of(Map.of("v", new Date(0)))));

        for (String binding : List.of("text", "typed")) {
            assertThat(text(select("from t", "v:string")
                            .source(Map.of("name", "t", "binding", binding))
                            .run(data)))
                    .isEqualTo("v\n1970-01-01T00:00:00.000+00:00\n");
        }
    }

    @Test
    void aDateKeepsTheFormatThatItsBeanAsksFor() {
        record Stamped(@JsonFormat(pattern = "dd.MM.yyyy") Date v) {}

        assertThat(inARecipe(new Stamped(new Date(0)))).isEqualTo("01.01.1970");
    }

    private static Object inARecipe(Object row) {
        return select("from t", "v:string")
                .source("t")
                .run(RunOptions.defaults().withData(SourceData.rows(List.of(row))))
                .iterator()
                .next()
                .get("v");
    }

    private static List<Map<String, Object>> queried(List<?> rows) {
        return ENGINE.query(RowQuery.of("select * from dual"), rows, Limits.defaults());
    }
}
