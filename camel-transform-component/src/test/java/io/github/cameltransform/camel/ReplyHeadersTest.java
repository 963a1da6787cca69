package io.github.cameltransform.camel;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What describes a request's bytes does not describe the reply's. */
class ReplyHeadersTest extends RouteFixture {
    private static final List<String> OF_THE_BYTES = List.of(
            "content-encoding",
            "Content-MD5",
            "Content-Disposition",
            "Content-Length",
            "Content-Range",
            "Content-Digest",
            "Digest",
            "ETag");

    private record Call(String uri, Object body) {}

    @TestFactory
    Stream<DynamicTest> aNewBodyDropsThem() {
        String database = "?database=" + directory.resolve("db.duckdb");
        return each(
                Map.of(
                        "table", new Call("transform:run", numbers(1)),
                        "report", new Call("transform:check", numbers(1)),
                        "error", new Call("transform:run?throwExceptionOnFailure=false", UNBOUND_RECIPE),
                        "query", new Call("transform:query?query=from dual", ORDERS),
                        "rows", new Call("transform:query?query=from dual", Map.of("k", 1)),
                        "statement", new Call("transform:execute" + database + "&allowWrites=true", "select 1")),
                call -> {
                    Exchange reply = sendDescribed(call);
                    assertThat(reply.getException()).isNull();
                    assertThat(OF_THE_BYTES).noneMatch(reply.getMessage().getHeaders()::containsKey);
                    assertThat(reply.getMessage().getHeader("X-Request-Id")).isEqualTo("7");
                });
    }

    @Test
    void aBodyThatStaysKeepsThem() {
        Exchange failed = sendDescribed(new Call("transform:run", UNBOUND_RECIPE));

        assertThat(failed.getException()).isNotNull();
        assertThat(OF_THE_BYTES).allMatch(failed.getMessage().getHeaders()::containsKey);
    }

    @Test
    void anHttpReplyHasNeitherThemNorCamelsHeaders() throws Exception {
        String address = "http://127.0.0.1:" + freePort();
        routes(r -> r.from("netty-http:" + address)
                .to("transform:run")
                .setHeader("Row-Count", r.header(TransformHeaders.ROW_COUNT)));

        HttpResponse<String> reply = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(address + "/"))
                                .timeout(Duration.ofMinutes(1))
                                .header("Content-MD5", "stale")
                                .header("Content-Disposition", "attachment; filename=recipe.yaml")
                                .POST(HttpRequest.BodyPublishers.ofString(numbers(SMALL)))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());

        assertThat(reply.headers().allValues("Row-Count")).containsExactly("3");
        assertThat(reply.headers().map().keySet())
                .noneMatch(name -> name.matches("(?i)camel.*|content-(md5|disposition)"));
    }

    private Exchange sendDescribed(Call call) {
        return template.send(call.uri(), exchange -> {
            exchange.getMessage().getHeaders().putAll(OF_THE_BYTES.stream().collect(toMap(name -> name, name -> "1")));
            exchange.getMessage().setHeader("X-Request-Id", "7");
            exchange.getMessage().setBody(call.body());
        });
    }
}
