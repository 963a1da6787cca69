package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;

/** The manual's Java routes, compiled from its pages. */
class RouteSnippetsTest extends Routes {
    private static final String ORDERS = "site,qty\nnorth,2\nsouth,-5\nnorth,1\n";
    private static final String TOTALS = """
            sources: [{name: orders}]
            transformation: [{name: totals, sql: "select site, sum(qty::int)::int as total from orders group by all"}]
            table: {columns: [{name: site, type: string}, {name: total, type: integer}]}
            checks: [{assert: total > 0, on_failure: reject}]
            """;

    @Test
    void theMainJob(
            @From(page = "README.md", holding = "from(\"file:inbox") String route,
            @From(page = "README.md", holding = "step_id") String recipe)
            throws Exception {
        write("monthly-rain.yaml", recipe);
        write("inbox/mill.csv", READINGS);
        write("inbox/mill.csv.done", "");
        write("inbox/bad.csv", "site\nmill\n");
        write("inbox/bad.csv.done", "");
        startJava(route);

        awaitFile("tables/mill.csv", MONTHLY_RAIN);
        awaitFile("inbox/refused/bad.csv", "site\nmill\n");
    }

    @Test
    void ordersBecomeParquet(@From(page = "docs/endpoint.md", holding = "format=parquet") String route)
            throws Exception {
        write("totals.yaml", TOTALS);
        write("orders/may.csv", ORDERS);
        startJava(route);

        awaitFile("orders/done/may.csv", ORDERS);
        assertThat(here.resolve("tables/may.parquet"))
                .content(StandardCharsets.ISO_8859_1)
                .startsWith("PAR1");
    }

    @Test
    void aSecondSourceComesFromAVariable(@From(page = "docs/endpoint.md", holding = "pollEnrich") String route)
            throws Exception {
        write("orders-by-region.yaml", """
                sources: [{name: orders}, {name: sites}]
                transformation: [{name: joined, sql: "select distinct region from orders join sites using (site)"}]
                table: {columns: [{name: region, type: string}]}
                """);
        write("reference/sites.csv", "site,region\nnorth,arctic\neast,steppe\n");
        write("orders/may.csv", ORDERS);
        startJava(route);

        awaitFile("tables/may.csv", "region\narctic\n");
    }

    @Test
    void rejectsGoTheirOwnWay(@From(page = "docs/endpoint.md", holding = "body.rejects") String route)
            throws Exception {
        write("totals.yaml", TOTALS);
        write("orders/may.csv", ORDERS);
        startJava(route);

        awaitFile("tables/may.csv", "site,total\nnorth,3\n");
        awaitFile("rejects/may.csv", "site,total,failed_check\nsouth,-5,total > 0\n");
    }

    @Test
    void aFailureIsHandledByItsClass(@From(page = "docs/endpoint.md", holding = "onException") String route)
            throws Exception {
        write("totals.yaml", TOTALS);
        write("orders/may.csv", ORDERS);
        write("orders/bad.csv", "site,qty\nnorth,many\n");
        startJava(route);

        awaitFile("tables/may.csv", "site,total\nnorth,3\n");
        awaitFile("refused/bad.csv", "site,qty\nnorth,many\n");
    }

    @Test
    void aRouteBranchesOnTheCode(@From(page = "docs/endpoint.md", holding = ".choice()") String route)
            throws Exception {
        BlockingQueue<String> tables = listen("tables");
        BlockingQueue<String> refused = listen("refused");
        startJava(route);

        send("recipes", TOTALS.replace("name: orders", "name: orders, rows: [{site: north, qty: 2}]"));
        send("recipes", "table: 1");

        assertThat(tables).containsExactly("site,total\nnorth,2\n");
        assertThat(refused).singleElement().asString().contains("\"code\":\"RUN_RECIPE_INVALID\"");
    }

    @Test
    void aMessageRefreshesAPublishedTable(@From(page = "docs/publishing.md", holding = "publishTo") String route)
            throws Exception {
        write("recipes/monthly-rain.yaml", RAIN_RECIPE.replace("- name: readings", "- {name: readings, path: r.csv}"));
        write("recipes/r.csv", READINGS);
        BlockingQueue<String> announced = listen("announce");
        startJava(route);

        send("refresh", "now");

        assertThat(announced).containsExactly(MONTHLY_RAIN);
        assertThat(here.resolve("tables/monthly_rain.csv")).hasContent(MONTHLY_RAIN);
    }

    @Test
    void aQueryFiltersMessages(@From(page = "docs/row-sql.md", holding = "RAW(") String route) throws Exception {
        BlockingQueue<String> adults = listen("adults");
        startJava(route);

        Exchange filtered = send("people", "{\"id\": 0, \"name\": \"nobody\", \"age\": 1}");
        send("people", "{\"id\": 1, \"name\": \"ada\", \"age\": 36}");

        assertThat(filtered.getException()).isNull();
        assertThat(adults).containsExactly("{\"id\":1,\"name\":\"ADA\",\"age\":37}");
    }

    @Test
    void aTickBecomesAQuote(
            @From(page = "docs/continuous.md", holding = "transform:changes") String routes,
            @From(page = "docs/continuous.md", holding = "exec --database") String command)
            throws Exception {
        try (TransformEngine engine = TransformEngine.create()) {
            String statements = command.substring(command.indexOf('"') + 1, command.lastIndexOf('"'));
            engine.execute(
                    here.resolve("prices.duckdb"),
                    statements,
                    RunOptions.defaults().withWrites());
        }
        BlockingQueue<String> quotes = listen("topic:quotes");
        startJava(routes);

        send("prices", "{\"symbol\": \"BOLT\", \"price\": 2.5}");

        eventually(() -> assertThat(quotes).anyMatch(quote -> quote.contains("\"symbol\":\"BOLT\",\"price\":2.5")));
    }

    @Test
    void messagesAreRecordedAndBecomeATable(@From(page = "docs/recording.md", holding = ".aggregate(") String routes)
            throws Exception {
        write("gauges.yaml", """
                sources: [{name: events, kind: stream}]
                transformation: [{name: all, sql: "from events"}]
                table: {columns: [{name: member, type: string}, {name: message, type: string}]}
                """);
        startJava(routes);

        send("readings", exchange -> {
            exchange.getMessage().setHeader("gauge", "mill");
            exchange.getMessage().setHeader(Exchange.AGGREGATION_COMPLETE_ALL_GROUPS_INCLUSIVE, true);
            exchange.getMessage().setBody("1.5");
        });

        eventually(() -> assertThat(here.resolve("tables"))
                .isDirectoryContaining(table -> Manual.read(table.toString()).equals("member,message\nmill,1.5\n")));
    }
}
