package io.github.cameltransform.internal.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.support.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds our scan of quotes and comments to DuckDB's own reading of the same text. */
class SqlTextFuzzTest {
    private static final List<String> PIECES = List.of(
            "'",
            "''",
            "\"",
            "e'",
            "E'\\'",
            "\\",
            "--",
            "/*",
            "*/",
            "$$",
            "$a$",
            "a$",
            "$1",
            ";",
            "; select ",
            "\n",
            "\r",
            " ",
            ",",
            "1",
            "x",
            "é",
            "(",
            ")",
            "*",
            "/",
            "-",
            "+",
            "'a;--'",
            "/* ' */",
            "1e",
            "b'");

    @Test
    void blankingCommentsNeverChangesTheParseAndStatementsAreCounted() {
        Random random = new Random(4);
        int parsed = 0;
        try (SqlParser parser = new SqlParser()) {
            for (int i = 0; i < 6000; i++) {
                String sql = "select "
                        + random.ints(1 + random.nextInt(7), 0, PIECES.size())
                                .mapToObj(PIECES::get)
                                .collect(joining());
                SqlText text = SqlText.scan(sql);
                JsonNode original = parse(parser, sql);
                assertThat(text.plain()).hasSameSizeAs(sql);
                if (!original.path("error").asBoolean(true)) {
                    parsed++;
                    assertThat(parse(parser, text.plain())).as(sql).isEqualTo(original);
                    assertThat(text.statementCount())
                            .as(sql)
                            .isEqualTo(original.path("statements").size());
                }
            }
        }
        assertThat(parsed).isGreaterThan(500);
    }

    private static JsonNode parse(SqlParser parser, String sql) {
        return Json.parse(parser.treeOf(sql).replaceAll("\"query_location\\w*\":\\d+", "\"at\":0"));
    }
}
