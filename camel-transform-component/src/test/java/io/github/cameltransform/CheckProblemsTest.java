package io.github.cameltransform;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row that a check rejects is traced to its line, and never to another. */
class CheckProblemsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            from orders                                                 | orders 2
            select o.* from orders o join stock using (id)              | orders 2
            select s.* from orders join stock s using (id)              | stock 4
            select id, n, _line as place from orders                    | orders 2
            from (select id, n, _line as place from stock) where n = 0  | stock 4
            select id, n, min(_line) as _line from orders group by all  | orders 2
            select id, n, count(_line) as lines from orders group by all | null null
            select id, n, n as _line from orders                        | null null
            select id, n from orders                                    | null null
            from orders where false union all from stock                | null 4
            """)
    void theLineIsThatOfTheSourceWhichTheStepPassesOn(String sql, String origin) {
        Table table = new Recipes()
                .step("chosen", sql)
                .step("result", "from chosen")
                .columns("id:string n:integer")
                .source(numbered("orders", "file"))
                .source(numbered("stock", "file"))
                .member("checks", List.of(Map.of("assert", "n > 0", "on_failure", "reject")))
                .run(RunOptions.defaults()
                        .withSource("orders", SourceData.text("id,n\na,0\n"))
                        .withSource("stock", SourceData.text("id,n\n\nz,5\na,0\n")));

        assertThat(table.problems().orElseThrow())
                .extracting(row -> row.get("source") + " " + row.get("line"))
                .containsExactly(origin);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            from orders                                                      | true
            select id, n, _line, page_id as file from orders                 | true
            select o.id, o.n, o._line, s.page_id from orders o, stock s      | false
            """)
    void thePageIsOfTheSameSourceAsTheLine(String sql, boolean isKnown) {
        SourceData pages = SourceData.pages(List.of(SourceData.text("id,n\na,0\n")));

        Table table = Recipes.select(sql, "id:string n:integer")
                .source(numbered("orders", "collection"))
                .source(numbered("stock", "collection"))
                .member("checks", List.of(Map.of("assert", "n > 0", "on_failure", "reject")))
                .run(RunOptions.defaults().withSource("orders", pages).withSource("stock", pages));

        assertThat(table.problems().orElseThrow())
                .extracting(row -> row.get("page") != null)
                .containsExactly(isKnown);
    }

    private static Map<String, Object> numbered(String name, String kind) {
        return Map.of("name", name, "kind", kind, "types", Map.of("n", "integer"), "line_column", "_line");
    }
}
