package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.TransformError;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;

class CheckOperationTest extends RouteFixture {
    @Test
    void aSoundRecipeIsValidAndNoRowIsComputed() throws Exception {
        routeTo("transform:check");

        Message message = send("direct:in", ENDLESS_RECIPE).getMessage();

        assertThat(message.getBody(CheckReport.class).valid()).isTrue();
        assertThat(message.getHeaders()).isEqualTo(Map.of(Exchange.CONTENT_TYPE, "application/json"));
    }

    @Test
    void theReportHasEveryProblemAndTheHeadersTheFirst() throws Exception {
        routeTo("transform:check");
        routes(r -> r.from("direct:json").marshal().json());

        Exchange exchange = send("direct:in", recipe("", "select 'x' as a, 1.5 as b", "a integer", "b date"));

        Message message = exchange.getMessage();
        CheckReport report = message.getBody(CheckReport.class);
        assertThat(exchange.getException()).isNull();
        assertThat(report.problems())
                .extracting(problem -> problem.column().orElseThrow())
                .containsExactly("a", "b");
        assertThat(message.getHeader(TransformHeaders.ERROR_DETAIL))
                .isEqualTo(report.problems().get(0).detailOnOneLine());
        assertThat(List.of(
                        message.getBody(String.class),
                        new String(message.getBody(byte[].class), UTF_8),
                        text("direct:json", report)))
                .containsOnly(report.toJson());
    }

    @Test
    void aBodyThatIsNoRecipeIsAProblemLikeAnyOther() throws Exception {
        routeTo("transform:check");

        assertThat(Arrays.asList("tabel: {}", null, new byte[] {(byte) 0xff}))
                .allSatisfy(body -> assertThat(template.requestBody("direct:in", body, CheckReport.class)
                                .problems())
                        .extracting(TransformError::code)
                        .contains(ErrorCode.RUN_RECIPE_INVALID));
    }

    @Test
    void aFixedRecipeIsCheckedAgainstTheBody() throws Exception {
        routeTo("transform:check?recipe=file:" + write("totals.yaml", TOTALS_RECIPE));

        assertThat(template.requestBody("direct:in", ORDERS, CheckReport.class).valid())
                .isTrue();
        assertThat(template.requestBody("direct:in", "site,amount\nnorth,1\n", CheckReport.class)
                        .problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.detail()).contains("qty"));
    }
}
