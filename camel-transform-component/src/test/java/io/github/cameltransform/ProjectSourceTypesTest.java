package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.TestReport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A project's sources take {@code types} and {@code line_column} as a recipe's do, but cannot reject a row. */
class ProjectSourceTypesTest extends ProjectFixture {
    private static final String SOURCE =
            "sources: [{name: orders, path: orders.csv, columns: [id], line_column: n, types: {day: {type: date, format: '%d.%m.%Y'}}";

    @BeforeEach
    void aProject() {
        write("project.yml", SOURCE + "}]");
        model("clean.orders", TABLE + "select n, id, day + 1 as next from landing.orders");
    }

    @Test
    void theColumnsArriveTyped() {
        write("orders.csv", "id,day\n\n007,29.02.2024\n");
        build();
        assertThat(rows("from clean.orders")).isEqualTo("3,007,2024-03-01");
    }

    @Test
    void aBadValueFailsTheBuildWithItsLine() {
        write("orders.csv", "id,day\na,29.02.2023\n");
        assertThat(failure().toJson()).contains("line 2, column day");
    }

    @Test
    void rejectingIsRefused() {
        write("project.yml", SOURCE + ", on_bad_row: reject}]");
        assertThat(failure().detail()).contains("a project has no problems table");
    }

    @Test
    void aTestsRowsAreReadAsTheFileWouldBe() {
        write("tests/orders.yml", """
                tests:
                  - {name: counted, model: clean.orders, given: {landing.orders: [{id: a, day: 1.3.2024}]}, expect: [{next: 2024-03-02}]}
                  - {name: given, model: clean.orders, given: {landing.orders: [{id: a, n: 70}]}, expect: [{n: 70}]}
                """);
        TestReport report = engine.test(project, DEFAULTS);
        assertThat(report.passed()).as("%s", report).isTrue();
    }
}
