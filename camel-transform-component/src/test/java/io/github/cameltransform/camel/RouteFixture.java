package io.github.cameltransform.camel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/** A running context whose component has a scratch directory of its own, which every test must leave empty. */
abstract class RouteFixture extends CamelTestSupport {
    static final String ORDERS = "site,qty\nnorth,2\nsüd,5\nnorth,1\n";
    static final String TOTALS = "site,total\nnorth,3\nsüd,5\n";

    /** Turns {@link #ORDERS} into {@link #TOTALS}. */
    static final String TOTALS_RECIPE = recipe(
            "{name: orders}",
            "select site, sum(qty::int)::bigint as total from orders group by site",
            "site string",
            "total integer");

    static final String UNBOUND_RECIPE = recipe("", "select missing as n from range(1)", "n integer");
    static final String ENDLESS_RECIPE =
            recipe("", "select max(hash(range) % 7)::bigint as n from range(1000000000000000)", "n integer");

    /** The row counts of a table that stays in memory, and of one that is an unlinked file in every format. */
    static final int SMALL = 3;

    static final int LARGE = 20_000;

    @TempDir
    Path directory;

    @TempDir
    Path scratch;

    @BeforeEach
    void useOwnScratchDirectory() {
        component().setScratchDirectory(scratch.toString());
    }

    @AfterEach
    void nothingIsLeftInScratch() {
        assertThat(scratch).isEmptyDirectory();
    }

    /** A recipe of one step, {@code only}, for the table {@code result}. A column is its name, a space and its type. */
    static String recipe(String sources, String sql, String... columns) {
        return """
                sources: [%s]
                transform:
                  engine: duckdb_sql
                  steps:
                    - step_id: only
                      sql: |
                        %s
                table:
                  name: result
                  columns: [%s]
                """.formatted(
                        sources,
                        sql,
                        Stream.of(columns)
                                .map(column -> "{name: " + column.replace(" ", ", type: ") + "}")
                                .collect(joining(", ")));
    }

    static String numbers(int rows) {
        return recipe(
                "",
                "select range as n, md5(range::varchar) as digest from range(" + rows + ")",
                "n integer",
                "digest string");
    }

    /** A test for each case, all on one context. */
    static <T> Stream<DynamicTest> each(Map<String, T> cases, ThrowingConsumer<T> test) {
        return new TreeMap<>(cases)
                .entrySet().stream().map(named -> dynamicTest(named.getKey(), () -> test.accept(named.getValue())));
    }

    static Stream<DynamicTest> eachSize(ThrowingConsumer<Integer> test) {
        return each(Map.of("small", SMALL, "large", LARGE), test);
    }

    static byte[] bytesOf(Table table) throws IOException {
        return table.openStream().readAllBytes();
    }

    static TransformError errorOf(Exchange exchange) {
        assertThat(exchange.getException()).isInstanceOf(TransformException.class);
        return exchange.getException(TransformException.class).error();
    }

    TransformComponent component() {
        return context.getComponent("transform", TransformComponent.class);
    }

    void routes(LambdaRouteBuilder routes) throws Exception {
        RouteBuilder.addRoutes(context, routes);
    }

    /** Starts a route from {@code direct:in} to the URI. */
    void routeTo(String uri) throws Exception {
        routes(r -> r.from("direct:in").to(uri));
    }

    Path write(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** The URI that runs this recipe as its fixed one. */
    String running(String recipe) throws IOException {
        return "transform:run?recipe=file:"
                + Files.writeString(Files.createTempFile(directory, "recipe", ".yaml"), recipe);
    }

    /** A file endpoint that polls at once. */
    String polling(String subdirectory) {
        return "file:" + directory.resolve(subdirectory) + "?initialDelay=0&delay=20";
    }

    Exchange send(String uri, Object body) {
        return template.send(uri, exchange -> exchange.getMessage().setBody(body));
    }

    Table table(String uri, Object body) {
        return (Table) template.requestBody(uri, body);
    }

    String text(String uri, Object body) {
        return template.requestBody(uri, body, String.class);
    }

    /** Waits for the next exchange to reach {@code seda:out}. */
    Exchange received() {
        Exchange exchange = consumer.receive("seda:out", 60_000);
        assertThat(exchange).as("an exchange at seda:out").isNotNull();
        return exchange;
    }

    HealthCheck.Result health() {
        return HealthCheckHelper.invokeReadiness(context, "full").stream()
                .filter(result -> result.getCheck().getId().equals("component:transform"))
                .findFirst()
                .orElseThrow();
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
