package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;

class RejectsOnExchangeTest extends RouteFixture {
    private static final String REJECTING = TOTALS_RECIPE + "checks: [{assert: total < 5, on_failure: reject}]\n";

    @Test
    void aHeaderCountsTheRejectedRows() throws Exception {
        Message reply = send(running(REJECTING), ORDERS).getMessage();

        assertThat(reply.getHeaders())
                .containsEntry(TransformHeaders.ROW_COUNT, 1L)
                .containsEntry(TransformHeaders.REJECTED_COUNT, 1L);
        assertThat(send(running(TOTALS_RECIPE), ORDERS).getMessage().getHeaders())
                .containsEntry(TransformHeaders.REJECTED_COUNT, 0L);
    }

    // The route of docs/endpoint.md.
    @Test
    void aRouteWritesTheRejectsWhenThereAreAny() throws Exception {
        String uri = running(REJECTING);
        routes(r -> r.from("direct:in")
                .to(uri)
                .to("file:" + directory.resolve("tables"))
                .filter(r.simple("${header.CamelTransformRejectedCount} > 0"))
                .setBody(r.simple("${body.rejects.get}"))
                .to("file:" + directory.resolve("rejects")));

        template.sendBodyAndHeader("direct:in", ORDERS, "CamelFileName", "some.csv");
        template.sendBodyAndHeader("direct:in", "site,qty\nnorth,1\n", "CamelFileName", "none.csv");

        assertThat(directory.resolve("tables/some.csv")).hasContent("site,total\nnorth,3\n");
        assertThat(Files.readString(directory.resolve("rejects/some.csv")))
                .isEqualTo("site,total,failed_check\nsüd,5,total < 5\n");
        assertThat(directory.resolve("tables/none.csv")).exists();
        assertThat(directory.resolve("rejects/none.csv")).doesNotExist();
    }
}
