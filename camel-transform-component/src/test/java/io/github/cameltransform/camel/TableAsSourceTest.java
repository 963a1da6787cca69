package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Table;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that feeds the next endpoint keeps its types, whatever its values suggest. */
class TableAsSourceTest extends RouteFixture {
    private static final String VALUES = "select '2024-03-01' as s, 1 as i, 5::decimal(9,0) as whole,"
            + " 1.5::decimal(7,3) as d, 'nan'::double as f, true as b, date '2024-03-01' as day,"
            + " timestamptz '2024-03-01 10:00:00.000001+00' as t, '{\"a\":1.10,\"b\":[null]}' as j, '\"1\"' as text";
    private static final String NULLS = "select x.* from (select 1) left join (" + VALUES + ") x on false";
    private static final String TYPES = "select concat_ws(' ', typeof(any_value(s)), typeof(any_value(i)),"
            + " typeof(any_value(whole)), typeof(any_value(d)), typeof(any_value(f)), typeof(any_value(b)),"
            + " typeof(any_value(day)), typeof(any_value(t)), typeof(any_value(j))) as types from ";
    private static final String EXACT =
            "VARCHAR BIGINT DECIMAL(9,0) DECIMAL(7,3) DOUBLE BOOLEAN DATE TIMESTAMP WITH TIME ZONE JSON";

    @ParameterizedTest
    @ValueSource(strings = {VALUES, NULLS, VALUES + " where false"})
    void underTypedBindingButNotUnderTextBinding(String sql) throws Exception {
        Table first = tableOf(sql, "csv");

        assertThat(table("transform:query?query=RAW(" + TYPES + "dual)", first))
                .containsExactly(Map.of("types", EXACT));
        assertThat(table(running(recipe("{name: x, binding: typed}", TYPES + "x", "types string")), first))
                .containsExactly(Map.of("types", EXACT));
        assertThat(table(running(recipe("{name: x}", TYPES + "x", "types string")), first))
                .containsExactly(Map.of("types", "VARCHAR ".repeat(9).strip()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet", "xlsx"})
    void aQueryGivesTheSameBytesBack(String format) throws Exception {
        assertThat(text("transform:query?format=ndjson&query=from dual", tableOf(VALUES, format)))
                .isEqualTo(new String(bytesOf(tableOf(VALUES, "ndjson")), UTF_8));
    }

    @Test
    void anInsertKeepsEveryValueDespiteAStaleFileName() throws Exception {
        String database = "?allowWrites=true&database=" + directory.resolve("db.duckdb");
        table(
                "transform:execute" + database,
                "create table kept (s varchar, i bigint, whole decimal(9,0), d decimal(7,3), f double, b boolean,"
                        + " day date, t timestamptz, j json, text json)");
        Table first = tableOf(VALUES, "csv");

        template.sendBodyAndHeader("transform:insert" + database + "&table=kept", first, "CamelFileName", "a.parquet");

        assertThat(table("transform:execute" + database, "from kept").sha256()).isEqualTo(first.sha256());
        component().stop();
    }

    private Table tableOf(String sql, String format) {
        String columns =
                "s string,i integer,whole decimal,d decimal,f float,b boolean,day date,t timestamp,j json,text json";
        return table("transform:run?format=" + format, recipe("", sql, columns.split(",")));
    }
}
