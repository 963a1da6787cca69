package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.converter.stream.InputStreamCache;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FixedRecipeTest extends RouteFixture {
    public record Order(String site, int qty) {}

    public static final class OrderBean {
        private final Order order;

        OrderBean(Order order) {
            this.order = order;
        }

        public String getSite() {
            return order.site();
        }

        public int getQty() {
            return order.qty();
        }
    }

    private static final List<Order> ROWS = List.of(new Order("north", 2), new Order("süd", 5), new Order("north", 1));
    private static final String JOIN = recipe(
            "{name: orders}, {name: sites}",
            "select distinct region from orders join sites using (site)",
            "region string");
    private static final String SITES = "site,region\nnorth,coast\neast,hills\n";

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext spooling = super.createCamelContext();
        spooling.getStreamCachingStrategy().setSpoolEnabled(true);
        spooling.getStreamCachingStrategy().setSpoolThreshold(8);
        return spooling;
    }

    @TestFactory
    Stream<DynamicTest> theDataMayBe() throws Exception {
        routeTo(running(TOTALS_RECIPE));
        byte[] bytes = ORDERS.getBytes(UTF_8);
        Table table = table(
                running(recipe("{name: orders}", "from orders", "site string", "qty string")) + "&format=parquet",
                ORDERS);
        return each(
                Map.of(
                        "a File",
                        write("file.csv", ORDERS).toFile(),
                        "a Path",
                        write("path.csv", ORDERS),
                        "a stream",
                        new ByteArrayInputStream(bytes),
                        "a stream cache",
                        new InputStreamCache(bytes),
                        "bytes",
                        bytes,
                        "text",
                        ORDERS,
                        "a Table",
                        table,
                        "maps",
                        ROWS.stream()
                                .map(row -> Map.of("site", row.site(), "qty", row.qty()))
                                .toList(),
                        "records",
                        ROWS,
                        "beans",
                        ROWS.stream().map(OrderBean::new).toList()),
                body -> assertThat(text("direct:in", body)).isEqualTo(TOTALS));
    }

    @Test
    void aMapOrARecordIsOneRow() throws Exception {
        routeTo(running(TOTALS_RECIPE));

        assertThat(text("direct:in", Map.of("site", "north", "qty", 2)))
                .isEqualTo(text("direct:in", ROWS.get(0)))
                .isEqualTo("site,total\nnorth,2\n");
    }

    @Test
    void aConsumedFileIsReadWhereItLies() throws Exception {
        Path file = write("in/orders.csv", ORDERS).toRealPath();
        routes(r ->
                r.from(polling("in") + "&noop=true").to(running(TOTALS_RECIPE)).to("seda:out"));

        Table table = received().getMessage().getBody(Table.class);
        assertThat(bytesOf(table)).asString(UTF_8).isEqualTo(TOTALS);
        assertThat(table.runRecord().sourceFiles()).containsExactly(file);
    }

    @Test
    void aStreamIsReadWithoutStreamCaching() throws Exception {
        routes(r -> r.from("direct:in").streamCache("false").to(running(TOTALS_RECIPE)));

        assertThat(text("direct:in", new BufferedInputStream(new ByteArrayInputStream(ORDERS.getBytes(UTF_8)))))
                .isEqualTo(TOTALS);
    }

    @Test
    void aSpooledStreamIsReadAndCanBeReadAgain() throws Exception {
        routes(r -> r.from("direct:in")
                .process(exchange -> assertThat(
                                exchange.getMessage().getBody(StreamCache.class).inMemory())
                        .isFalse())
                .toV(running(TOTALS_RECIPE), null, "first")
                .to(running(TOTALS_RECIPE))
                .transform(r.simple("${variable.first}${body}")));

        InputStream stream = new BufferedInputStream(new ByteArrayInputStream(ORDERS.getBytes(UTF_8)));
        assertThat(text("direct:in", stream)).isEqualTo(TOTALS + TOTALS);
    }

    @Test
    void dataOfAnUnknownKindIsRefused() throws Exception {
        TransformError error = errorOf(send(running(TOTALS_RECIPE), new Object()));

        assertThat(error.code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(error.detail()).contains("java.lang.Object");
    }

    @Test
    void pathsStartFromTheDirectoryOfTheRecipe() throws Exception {
        write("orders.csv", ORDERS);
        Path recipe = write("totals.yaml", TOTALS_RECIPE.replace("{name: orders}", "{name: orders, path: orders.csv}"));
        Path relative = Path.of("").toAbsolutePath().relativize(recipe);

        assertThat(text("transform:run?recipe=file:" + relative, null)).isEqualTo(TOTALS);
    }

    @Test
    void aClasspathRecipeReadsBesideItselfUnlessThereIsASourceRoot() throws Exception {
        String uri = "transform:run?recipe=classpath:io/github/cameltransform/camel/visits.yaml";
        write("visits.csv", "site\nquarry\n");

        assertThat(text(uri, null)).isEqualTo("site\nharbour\n");
        assertThat(text(uri + "&sourceRoot=" + directory, null)).isEqualTo("site\nquarry\n");
    }

    @Test
    void theBodyIsIgnoredWhenNoSourceNeedsIt() throws Exception {
        routes(r -> r.from("direct:in")
                .setVariable("source_orders", r.constant(ORDERS))
                .to(running(TOTALS_RECIPE)));

        assertThat(List.of("site,qty\nwest,9\n", UNBOUND_RECIPE, new Object()))
                .allSatisfy(body -> assertThat(text("direct:in", body)).isEqualTo(TOTALS));
    }

    @Test
    void variablesSupplyFurtherSources() throws Exception {
        routes(r -> r.from("direct:in")
                .setVariable("source_sites", r.constant(SITES))
                .setVariable("source_for_another_endpoint", r.constant("x"))
                .to(running(JOIN)));

        assertThat(text("direct:in", ORDERS)).isEqualTo("region\ncoast\n");
    }

    @Test
    void pollEnrichSuppliesASource() throws Exception {
        write("in/sites.csv", SITES);
        routes(r -> r.from("direct:in")
                .pollEnrich()
                .constant(polling("in"))
                .timeout(60_000)
                .variableReceive("source_sites")
                .end()
                .to(running(JOIN)));

        assertThat(text("direct:in", ORDERS)).isEqualTo("region\ncoast\n");
    }

    @Test
    void theBodyCannotSupplyTwoSources() throws Exception {
        assertThat(errorOf(send(running(JOIN), ORDERS)).detail()).contains("orders", "sites", "source_<name>");
    }

    @Test
    void noHeaderChangesWhatRuns() throws Exception {
        routeTo(running(TOTALS_RECIPE));
        Path other = write("other.csv", "site,qty\nwest,9\n");
        Map<String, Object> headers = Map.of(
                "recipe",
                UNBOUND_RECIPE,
                "CamelTransformRecipe",
                UNBOUND_RECIPE,
                "format",
                "json",
                "source_orders",
                other,
                Exchange.FILE_PATH,
                other.toString(),
                Exchange.CONTENT_TYPE,
                "text/csv; charset=UTF-16",
                Exchange.CHARSET_NAME,
                "UTF-16");

        for (Object body : List.of(ORDERS, ORDERS.getBytes(UTF_8), new StringReader(ORDERS))) {
            Table table = (Table) template.requestBodyAndHeaders("direct:in", body, headers);
            assertThat(bytesOf(table)).asString(UTF_8).isEqualTo(TOTALS);
        }
    }

    @Test
    void theRecipeIsReadOnceAtTheStart() throws Exception {
        routeTo("transform:run?recipe=file:" + write("totals.yaml", TOTALS_RECIPE));
        write("totals.yaml", UNBOUND_RECIPE);

        assertThat(text("direct:in", ORDERS)).isEqualTo(TOTALS);
    }

    @TestFactory
    Stream<DynamicTest> theStartIsStoppedBy() throws Exception {
        record Refusal(String uri, ErrorCode code) {}
        return each(
                Map.of(
                        "a missing file",
                                new Refusal(
                                        "transform:run?recipe=file:" + directory.resolve("absent.yaml"),
                                        ErrorCode.RUN_RECIPE_INVALID),
                        "a missing resource",
                                new Refusal("transform:run?recipe=classpath:absent.yaml", ErrorCode.RUN_RECIPE_INVALID),
                        "a directory",
                                new Refusal("transform:run?recipe=file:" + directory, ErrorCode.RUN_RECIPE_INVALID),
                        "a mistyped scheme",
                                new Refusal("transform:run?recipe=clathpass:absent.yaml", ErrorCode.RUN_RECIPE_INVALID),
                        "a malformed recipe", new Refusal(running("tabel: {}"), ErrorCode.RUN_RECIPE_INVALID),
                        "a step that writes",
                                new Refusal(
                                        running(recipe("", "drop table t", "n integer")),
                                        ErrorCode.TRANSFORM_STATEMENT_NOT_SELECT),
                        "a step that does not bind",
                                new Refusal(running(UNBOUND_RECIPE), ErrorCode.RUN_EXECUTION_FAILED)),
                refusal -> assertThatThrownBy(() -> routes(
                                r -> r.from("direct:" + UUID.randomUUID()).to(refusal.uri())))
                        .rootCause()
                        .isInstanceOfSatisfying(
                                TransformException.class,
                                failure -> assertThat(failure.error().code()).isEqualTo(refusal.code())));
    }
}
