package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.RetryableTransformException;
import io.github.cameltransform.api.RunRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.junit.jupiter.api.Test;

class RefreshTest extends RouteFixture {
    private static final String GREETING =
            recipe("", "select $who as who", "who string") + "parameters: [{name: who, type: string, default: all}]\n";

    @Test
    void aRepeatedMessageChangesNothingAndStillCarriesTheTable() throws Exception {
        routeTo(running(TOTALS_RECIPE) + "&publishTo=" + directory.resolve("tables"));

        List<Message> replies = Stream.of(ORDERS, ORDERS, ORDERS + "east,0\n")
                .map(orders -> send("direct:in", orders).getMessage())
                .toList();

        assertThat(replies)
                .extracting(reply -> reply.getHeader(TransformHeaders.CHANGED))
                .containsExactly(true, false, true);
        assertThat(replies.get(1).getBody(String.class)).isEqualTo(TOTALS);
        assertThat(replies.get(1).getHeader(TransformHeaders.ROW_COUNT)).isEqualTo(2L);
        assertThat(directory.resolve("tables/result.csv")).content().contains("east,0");
    }

    @Test
    void aRecipeInABodyPublishesOnlyAllowedTables() {
        String uri = "transform:run?publishTo=" + directory;
        for (String refusing : List.of(uri, uri + "&allowedTables=other,results")) {
            assertThat(errorOf(send(refusing, numbers(1))).detail()).contains("allowedTables");
        }
        assertThat(directory).isEmptyDirectory();

        for (String allowing : List.of(uri + "&allowedTables=other, RESULT", uri + "&allowedTables=*")) {
            assertThat(table(allowing, numbers(1))).hasSize(1);
        }
        assertThat(directory.resolve("result.csv")).exists();
    }

    @Test
    void anUnwritableDirectoryThrowsEvenWhenErrorsAreBodies() throws Exception {
        Path file = write("file", "");

        assertThat(send(running(numbers(1)) + "&throwExceptionOnFailure=false&publishTo=" + file, null)
                        .getException())
                .isInstanceOf(RetryableTransformException.class);
    }

    @Test
    void variablesGiveParametersAndHeadersDoNot() throws Exception {
        routeTo(running(GREETING));
        Function<Processor, Exchange> call = setUp -> template.send("direct:in", setUp);

        assertThat(call.apply(exchange -> exchange.setVariable("parameter_who", "you"))
                        .getMessage()
                        .getBody(String.class))
                .isEqualTo("who\nyou\n");
        assertThat(call.apply(exchange -> exchange.getMessage().setHeader("parameter_who", "you"))
                        .getMessage()
                        .getBody(String.class))
                .isEqualTo("who\nall\n");
        assertThat(errorOf(call.apply(exchange -> exchange.setVariable("parameter_whom", "you")))
                        .code())
                .isEqualTo(ErrorCode.RUN_RECIPE_INVALID);
    }

    @Test
    void aRecordReplaysInAnyFormOfBody() throws Exception {
        RunRecord record =
                table(running(TOTALS_RECIPE) + "&format=ndjson", ORDERS).runRecord();
        String json = record.toJson();
        routes(r -> r.from("direct:in")
                .process(exchange -> exchange.setVariable("source_orders", ORDERS))
                .to("transform:replay"));

        for (Object body : List.of(
                record,
                json,
                json.getBytes(UTF_8),
                write("record.json", json).toFile(),
                new ObjectMapper().readValue(json, Object.class))) {
            assertThat(table("direct:in", body).runRecord().fingerprint()).isEqualTo(record.fingerprint());
        }
        assertThat(errorOf(send("direct:in", null)).code()).isEqualTo(ErrorCode.RUN_RECIPE_INVALID);
        assertThat(errorOf(send("transform:replay", json)).code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
    }
}
