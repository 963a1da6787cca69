package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.RunOptions;
import java.util.concurrent.BlockingQueue;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;

/** The routes with which pages open. Each gets its page's input, and must give its page's output. */
class OpeningRoutesTest extends Routes {
    @Test
    void ordersBecomeTotals(
            @From(page = "docs/endpoint.md", holding = "step_id") String recipe,
            @From(page = "docs/endpoint.md", holding = "moveFailed") String route,
            @From(page = "docs/endpoint.md", holding = "site,qty") String orders,
            @From(page = "docs/endpoint.md", holding = "site,total") String totals)
            throws Exception {
        write("totals.yaml", recipe);
        write("orders/may.csv", orders);
        write("orders/bad.csv", "site\nnorth\n");
        startJava(route);

        awaitFile("tables/may.csv", totals);
        awaitFile("orders/failed/bad.csv", "site\nnorth\n");
    }

    @Test
    void onlyAChangedSourceRebuildsAPublishedTable(
            @From(page = "docs/publishing.md", holding = "step_id") String recipe,
            @From(page = "docs/publishing.md", holding = "item,qty") String deliveries,
            @From(page = "docs/publishing.md", holding = "publishTo") String route,
            @From(page = "docs/publishing.md", holding = "item,in_stock") String stock,
            @From(page = "docs/publishing.md", holding = "changed=false") String announcements)
            throws Exception {
        write("recipes/stock.yaml", recipe);
        write("recipes/deliveries.csv", deliveries);
        BlockingQueue<String> announced = listen("announcements");
        startJava(route);

        send("refresh", "now");
        assertThat(here.resolve("tables/stock.csv")).hasContent(stock);
        send("refresh", "now");
        write("recipes/deliveries.csv", deliveries + "washer,5\n");
        send("refresh", "now");

        assertThat(announced).containsExactlyElementsOf(announcements.lines().toList());
    }

    @Test
    void aQueryFiltersMessages(
            @From(page = "docs/row-sql.md", holding = "RAW(") String route,
            @From(page = "docs/row-sql.md", holding = "nobody") String people,
            @From(page = "docs/row-sql.md", holding = "ADA") String adult)
            throws Exception {
        BlockingQueue<String> adults = listen("adults");
        startJava(route);

        people.lines()
                .forEach(person ->
                        assertThat(send("people", person).getException()).isNull());

        assertThat(adults).containsExactly(adult.strip());
    }

    @Test
    void aZetaQuery(
            @From(page = "docs/zeta.md", holding = "from dual") String query,
            @From(page = "docs/zeta.md", holding = "engine=zeta") String route,
            @From(page = "docs/zeta.md", holding = "2.341") String order,
            @From(page = "docs/zeta.md", holding = "ADA") String answer)
            throws Exception {
        write("orders.sql", query);
        BlockingQueue<String> accepted = listen("accepted");
        startJava(route);

        send("orders", order);

        assertThat(accepted).containsExactly(answer.strip());
    }

    @Test
    void aTickBecomesAQuote(
            @From(page = "docs/continuous.md", holding = "CREATE TRANSFORM") String command,
            @From(page = "docs/continuous.md", holding = "transform:changes") String routes,
            @From(page = "docs/continuous.md", holding = "upsert") String quote)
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

        eventually(() -> assertThat(quotes).contains(quote.strip()));
    }

    @Test
    void messagesAreRecordedAndBecomeATable(
            @From(page = "docs/recording.md", holding = ".aggregate(") String routes,
            @From(page = "docs/recording.md", holding = "step_id") String recipe,
            @From(page = "docs/recording.md", holding = "gauge,rain_mm") String totals)
            throws Exception {
        write("gauges.yaml", recipe);
        startJava(routes);

        sendReading("mill", "1.5", false);
        sendReading("mill", "2.0", false);
        sendReading("ridge", "4.0", true);

        eventually(() -> assertThat(here.resolve("tables"))
                .isDirectoryContaining(table -> Manual.read(table.toString()).equals(totals)));
    }

    @Test
    void aTablePastItsCeilingIsRefused(
            @From(page = "docs/endpoint.md", holding = "step_id") String recipe,
            @From(page = "docs/production.md", holding = "maxRows=2") String route,
            @From(page = "docs/production.md", holding = "TRANSFORM_LIMIT_EXCEEDED") String error)
            throws Exception {
        write("totals.yaml", recipe);
        BlockingQueue<String> tables = listen("tables");
        BlockingQueue<String> refused = listen("refused");
        startJava(route);

        send("orders", "site,qty\nnorth,1\nsouth,2\neast,3\n");
        send("orders", "site,qty\nnorth,1\n");

        assertThat(refused).singleElement().asString().isEqualToIgnoringWhitespace(error);
        assertThat(tables).containsExactly("site,total\nnorth,1\n");
    }

    private void sendReading(String gauge, String mm, boolean isLast) {
        send("readings", exchange -> {
            exchange.getMessage().setHeader("gauge", gauge);
            exchange.getMessage().setHeader(Exchange.AGGREGATION_COMPLETE_ALL_GROUPS_INCLUSIVE, isLast);
            exchange.getMessage().setBody(mm);
        });
    }
}
