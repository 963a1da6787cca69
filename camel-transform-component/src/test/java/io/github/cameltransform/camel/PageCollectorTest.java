package io.github.cameltransform.camel;

import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.SourceData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AggregationStrategies;
import org.junit.jupiter.api.Test;

class PageCollectorTest extends RouteFixture {
    private String selecting(String value) throws IOException {
        return running(recipe("{name: p, kind: collection}", "select " + value + " as v from p", "v string"));
    }

    @Test
    void aLoopEnrichesItselfWithPagesAndTheirHeaders() throws Exception {
        String run = selecting("concat_ws(' ', page_id, n, page_url, page_fetched_at::timestamptz > '2020-01-01')");
        routes(r -> {
            r.from("direct:in")
                    .setHeader("next", r.constant(1))
                    .loopDoWhile(r.simple("${header.next} < 3"))
                    .enrich("direct:page", new PageCollector())
                    .end()
                    .to(run);
            r.from("direct:page")
                    .setHeader(Exchange.HTTP_URI, r.constant("https://me:secret@example.org/a"))
                    .setHeader(Exchange.HTTP_QUERY, r.simple("page=${header.next}"))
                    .setHeader(Exchange.CONTENT_TYPE, r.constant("application/json"))
                    .setBody(r.simple("[{\"n\": ${header.next} }]"))
                    .process(page -> page.getMessage()
                            .setHeader("next", page.getMessage().getHeader("next", int.class) + 1));
        });
        assertThat(text("direct:in", "start"))
                .isEqualTo(
                        "v\n0 1 https://me:xxxxxx@example.org/a?page=1 true\n1 2 https://me:xxxxxx@example.org/a?page=2 true\n");
    }

    @Test
    void largePagesKeepTheirBytesAndWhatIsStatedOfThem() throws Exception {
        PageCollector collector = new PageCollector();
        collector.setUrl("page-${exchangeProperty.CamelSplitIndex}");
        collector.setFetchedAt("2024-03-01T12:00:00+02:00");
        String run = selecting(
                "distinct concat_ws(' ', k, count(*) over (partition by page_id), page_url, page_fetched_at)");
        routes(r -> r.from("direct:in")
                .split(r.body(), collector)
                .setProperty(Exchange.CHARSET_NAME, r.constant("ISO-8859-1"))
                .end()
                .to(run));
        List<Object> pages = List.of(
                "k\nä\n", new ByteArrayInputStream(("k\n" + "ö\n".repeat(200_000)).getBytes(ISO_8859_1)), "k\nü\n");
        assertThat(text("direct:in", pages))
                .isEqualTo(
                        "v\nä 1 page-0 2024-03-01T10:00:00Z\nö 200000 page-1 2024-03-01T10:00:00Z\nü 1 page-2 2024-03-01T10:00:00Z\n");
    }

    @Test
    void filesOutliveTheirConsumer() throws Exception {
        write("inbox/a.json", "{\"k\": 1}");
        write("inbox/b.json", "{\"k\": 2}");
        String run = selecting("page_id || k");
        routes(r -> r.from(polling("inbox") + "&delete=true")
                .aggregate(r.constant("all"), new PageCollector())
                .completionSize(2)
                .to(run)
                .to("seda:out"));
        assertThat(received().getMessage().getBody(String.class)).isEqualTo("v\na.json1\nb.json2\n");
    }

    @Test
    void aPageThatFailsOrIsNoBytesFailsTheWhole() throws Exception {
        String run = selecting("k");
        routes(r -> r.from("direct:in")
                .split(r.body(), new PageCollector())
                .process(page -> {
                    if ("lost".equals(page.getMessage().getBody())) {
                        throw new IOException("no answer");
                    }
                })
                .end()
                .to(run));
        assertThat(send("direct:in", List.of("k\n1\n", "lost", "k\n3\n")).getException())
                .hasMessage("no answer");
        assertThat(send("direct:in", List.of("k\n1\n", Map.of("k", 2), "k\n3\n"))
                        .getException())
                .hasStackTraceContaining("before they are unmarshalled");
    }

    @Test
    void aListOfDataIsPages() throws Exception {
        String run = selecting("page_id || k");
        routes(r -> {
            r.from("direct:in").to(run);
            r.from("direct:grouped")
                    .split(r.body(), AggregationStrategies.groupedExchange())
                    .setHeader("seen", r.constant(true))
                    .end()
                    .to(run);
        });
        List<Object> pages = List.of(
                "k\na\n",
                "k\nb\n".getBytes(UTF_8),
                write("c.csv", "k\nc\n").toFile(),
                SourceData.text("k\nd\n").withFileName("named"));
        assertThat(text("direct:in", pages)).isEqualTo("v\n0a\n1b\nc.csvc\nnamedd\n");
        assertThat(text("direct:grouped", pages)).isEqualTo("v\n0a\n1b\nc.csvc\nnamedd\n");
        assertThat(errorOf(send(running(TOTALS_RECIPE), pages)).detail()).contains("kind: collection");
    }
}
