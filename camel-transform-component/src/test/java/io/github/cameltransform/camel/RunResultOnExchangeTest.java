package io.github.cameltransform.camel;

import static io.github.cameltransform.Recipes.errorOf;
import static io.github.cameltransform.Recipes.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.Table;
import java.io.Closeable;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.model.SplitDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunResultOnExchangeTest extends RouteFixture {
    private static final String TWO_TABLES = """
            sources: [{name: orders}]
            transformation:
              - {name: sites, sql: select distinct site from orders}
              - {name: typed, sql: "select site, qty::decimal(4,2) as qty from orders"}
            tables:
              - {name: sites, from: sites, columns: [{name: site, type: string}]}
              - name: lines
                columns: [{name: site, type: string}, {name: qty, type: decimal}]
                partition_by: [site]
                csv: {delimiter: ";", decimal_separator: ",", encoding: windows-1252}
                checks: [{assert: qty > 1, on_failure: reject, message: Order two or more.}]
            """;
    private static final String SOUTH = "lines/site=s%C3%BCd/part.csv";
    private static final String COPY = "transform:query?query=from dual";

    @ParameterizedTest
    @CsvSource({"false,false,true", "true,false,true", "false,true,false", "true,true,true"})
    void aSplitGivesEachTableOrPartitionItsOwnHeaders(boolean streaming, boolean parallel, String caching)
            throws Exception {
        String uri = running(TWO_TABLES);
        routes(r -> {
            SplitDefinition split = r.from("direct:in")
                    .streamCache(caching)
                    .to(uri)
                    .setHeader("Later", r.constant("after"))
                    .removeHeader("Secret")
                    .split(r.body());
            split.streaming(streaming)
                    .parallelProcessing(parallel)
                    .to("file:" + directory.resolve("out") + "?fileName=${header.CamelTransformPath}")
                    .to("seda:out");
        });

        Exchange whole = template.send("direct:in", exchange -> {
            exchange.getMessage().setBody(ORDERS);
            exchange.getMessage()
                    .setHeaders(Map.of("Earlier", "before", "Secret", "s", Exchange.CONTENT_TYPE, "text/csv"));
        });

        assertThat(whole.getException()).isNull();
        assertThat(whole.getMessage().getBody()).isInstanceOf(RunResult.class).isNotInstanceOf(Closeable.class);
        assertThat(whole.getMessage().getHeaders())
                .containsEntry(TransformHeaders.TABLE, "sites,lines")
                .containsEntry(TransformHeaders.ROW_COUNT, 4L)
                .containsEntry(TransformHeaders.PROBLEM_COUNT, 1L)
                .doesNotContainKeys(TransformHeaders.PATH, TransformHeaders.SHA256, Exchange.CONTENT_TYPE);
        List<Message> parts =
                Stream.generate(() -> received().getMessage()).limit(3).toList();
        assertThat(parts)
                .extracting(
                        part -> part.getHeader(TransformHeaders.PATH),
                        part -> part.getHeader(TransformHeaders.TABLE),
                        part -> part.getHeader(TransformHeaders.ROW_COUNT),
                        part -> part.getHeader(Exchange.CONTENT_TYPE))
                .containsExactlyInAnyOrder(
                        tuple("sites.csv", "sites", 2L, "text/csv; charset=UTF-8"),
                        tuple("lines/site=north/part.csv", "lines", 1L, "text/csv; charset=windows-1252"),
                        tuple(SOUTH, "lines", 1L, "text/csv; charset=windows-1252"));
        assertThat(parts)
                .allSatisfy(part -> assertThat(part.getHeaders())
                        .containsEntry("Earlier", "before")
                        .containsEntry("later", "after")
                        .doesNotContainKey("Secret")
                        .containsEntry(
                                TransformHeaders.SHA256,
                                part.getBody(Table.class).sha256()));
        assertThat(Files.readString(directory.resolve("out/" + SOUTH), Charset.forName("windows-1252")))
                .isEqualTo("site;qty\nsüd;5,00\n");
    }

    @Test
    void aCopyOfTheExchangeSplitsToo() throws Exception {
        String uri = running(TWO_TABLES);
        routes(r -> {
            r.from("direct:in").to(uri).to("seda:later").removeHeaders("*");
            r.from("seda:later").split(r.body()).to("seda:out");
        });

        template.sendBodyAndHeader("direct:in", ORDERS, "Earlier", "before");

        assertThat(received().getMessage().getHeaders())
                .containsEntry("Earlier", "before")
                .containsEntry(TransformHeaders.PATH, "sites.csv");
    }

    @Test
    void simpleAndJacksonReachEachTable() throws Exception {
        String uri = running(TWO_TABLES);
        routes(r -> {
            r.from("direct:problems").to(uri).setBody(r.simple("${body.table('lines').problems.get}"));
            r.from("direct:json").to(uri).marshal().json();
            r.from("direct:in")
                    .to(uri)
                    .split(r.simple("${body.tables}"))
                    .setBody(r.simple("${body.path}"))
                    .to("seda:out");
        });

        assertThat(text("direct:problems", ORDERS)).contains("Order two or more.");
        assertThat(text("direct:json", "site,qty\nx,2\n"))
                .isEqualTo("{\"sites\":[{\"site\":\"x\"}],\"lines\":[{\"site\":\"x\",\"qty\":2.00}]}");
        send("direct:in", ORDERS);
        assertThat(received().getMessage().getBody()).isEqualTo("sites.csv");
    }

    @Test
    void aSpelledPartitionIsTextAndGivesTheNextEndpointItsExactRows() throws Exception {
        Table south = ((RunResult) template.requestBody(running(TWO_TABLES), ORDERS))
                .tables()
                .get(2);

        assertThat(context.getTypeConverter().convertTo(String.class, south)).isEqualTo("site;qty\nsüd;5,00\n");
        assertThat(text(COPY, south)).isEqualTo("site,qty\nsüd,5.00\n");
    }

    @Test
    void theBytesOfAReplyKeepTheirCharset() throws Exception {
        String uri = running(TOTALS_RECIPE + "  csv: {encoding: windows-1252}\n");
        routes(r -> {
            r.from("direct:bytes").to(uri).convertBodyTo(byte[].class).to(COPY);
            r.from("direct:stream").to(uri).convertBodyTo(InputStream.class).to(COPY);
            r.from("direct:recoded")
                    .to(uri)
                    .convertBodyTo(String.class)
                    .convertBodyTo(byte[].class)
                    .to(COPY);
        });

        assertThat(List.of("bytes", "stream", "recoded"))
                .allSatisfy(way -> assertThat(text("direct:" + way, ORDERS)).isEqualTo(TOTALS));
    }

    @Test
    void whereOneTableIsWantedTheErrorSaysToSplit() throws Exception {
        Object result = template.requestBody(running(TWO_TABLES), ORDERS);

        assertThat(send("file:" + directory + "?fileName=all.csv", result).getException())
                .hasStackTraceContaining("split(body())");
        assertThat(errorOf(send(COPY, result)).detail()).contains("split(body())");
        assertThat(errorOf(send(running(TOTALS_RECIPE), result)).detail()).contains("split(body())");
        assertThat(text(COPY, template.requestBody(running(TOTALS_RECIPE + "  partition_by: [site]\n"), ORDERS)))
                .isEqualTo(TOTALS);
    }

    @Test
    void aRecipeInABodyPublishesNothingUnlessEveryTableIsAllowed() {
        String recipe = TWO_TABLES.replace("{name: orders}", "{name: orders, rows: [{site: a, qty: 2}]}");
        String uri = "transform:run?publishTo=" + directory + "&allowedTables=sites";

        assertThat(errorOf(send(uri, recipe)).detail()).contains("lines", "allowedTables");
        assertThat(directory).isEmptyDirectory();
        assertThat(send(uri + ",lines", recipe).getException()).isNull();
        assertThat(directory.resolve("lines/site=a/part.csv")).exists();
    }
}
