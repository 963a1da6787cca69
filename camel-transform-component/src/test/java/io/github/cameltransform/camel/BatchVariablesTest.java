package io.github.cameltransform.camel;

import static io.github.cameltransform.Recipes.errorOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Table;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class BatchVariablesTest extends RouteFixture {
    private static final Instant NOON = Instant.parse("2024-03-01T12:00:00Z");

    @Test
    void aBatchThatComesAgainGivesItsOwnChanges() throws Exception {
        String uri = publishing("  grain: [site]\n  mode: upsert\n  changes: true\n");
        routes(r -> r.from("direct:in").to(uri).setBody(r.simple("${body.changes.get}")));

        send("direct:in", "transform_batch_id", 7L, "north,1");
        send("direct:in", "transform_batch_id", "8", "north,2");
        Exchange again = send("direct:in", "transform_batch_id", "7".getBytes(UTF_8), "north,1");

        assertThat(again.getMessage().getHeader(TransformHeaders.CHANGED)).isEqualTo(false);
        assertThat(again.getMessage().getBody(String.class)).isEqualTo("site,total,_op\nnorth,1,insert\n");
        assertThat(directory.resolve("result.csv")).hasContent("site,total\nnorth,2\n");
    }

    @Test
    void idsThatAreNotTextStayApart() throws Exception {
        String uri = publishing("  mode: append\n");

        send(uri, "transform_batch_id", new byte[] {-1}, "north,1");

        assertThat(send(uri, "transform_batch_id", new byte[] {-2}, "north,1")
                        .getMessage()
                        .getHeader(TransformHeaders.ROW_COUNT))
                .isEqualTo(2L);
        assertThat(send(uri, "transform_full_refresh", "FALSE", "north,2")
                        .getMessage()
                        .getHeader(TransformHeaders.ROW_COUNT))
                .isEqualTo(3L);
        assertThat(send(uri, "transform_full_refresh", true, "north,3")
                        .getMessage()
                        .getHeader(TransformHeaders.ROW_COUNT))
                .isEqualTo(1L);
    }

    @TestFactory
    Stream<DynamicTest> aLowerVersionIsStale() {
        return each(
                Map.of(
                        "numbers",
                        List.<Object>of(10, new BigDecimal("9.0")),
                        "text",
                        List.<Object>of("10", 9L),
                        "instants",
                        List.<Object>of(NOON, Date.from(NOON.minusSeconds(1))),
                        "zones",
                        List.<Object>of(NOON.toString(), NOON.minusSeconds(1).atZone(ZoneId.of("Asia/Tokyo")))),
                versions -> {
                    String uri =
                            running(TOTALS_RECIPE) + "&publishTo=" + Files.createTempDirectory(directory, "tables");

                    assertThat(send(uri, "transform_version", versions.get(0), "north,1")
                                    .getMessage()
                                    .getHeaders())
                            .containsEntry(TransformHeaders.STALE, false);
                    Exchange late = send(uri, "transform_version", versions.get(1), "north,2");

                    assertThat(late.getMessage().getHeaders())
                            .containsEntry(TransformHeaders.STALE, true)
                            .containsEntry(TransformHeaders.CHANGED, false);
                    assertThat(late.getMessage().getBody(String.class)).isEqualTo("site,total\nnorth,1\n");
                });
    }

    @Test
    void aValueThatCannotBeMeantIsRefused() throws Exception {
        String uri = publishing("");

        Map.of("transform_batch_id", "", "transform_version", new Object(), "transform_full_refresh", "yes")
                .forEach((name, value) -> assertThat(
                                errorOf(send(uri, name, value, "north,1")).detail())
                        .contains(name));
        assertThat(directory.resolve("result.csv")).doesNotExist();
    }

    @Test
    void anEndpointThatDoesNotPublishIgnoresThem() throws Exception {
        assertThat(send(running(TOTALS_RECIPE), "transform_batch_id", "a", "north,1")
                        .getMessage()
                        .getBody(Table.class)
                        .runRecord()
                        .warnings())
                .isEmpty();
    }

    private String publishing(String tableMembers) throws Exception {
        return running(TOTALS_RECIPE + tableMembers) + "&publishTo=" + directory;
    }

    private Exchange send(String uri, String variable, Object value, String row) {
        return template.send(uri, exchange -> {
            exchange.setVariable(variable, value);
            exchange.getMessage().setBody("site,qty\n" + row + "\n");
        });
    }
}
