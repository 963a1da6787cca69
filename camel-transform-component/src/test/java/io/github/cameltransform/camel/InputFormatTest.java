package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What decides the format and the encoding of data on an exchange. */
class InputFormatTest extends RouteFixture {
    private static final String JSON = """
            [{"site": "north", "qty": 3},
             {"site": "süd", "qty": 5}]
            """;

    // In each row the first hint is right, and every later one is wrong.
    @ParameterizedTest
    @CsvSource(textBlock = """
            json, ', format: json', &inputFormat=csv,  orders.csv,  text/csv
            json, '',               &inputFormat=json, orders.csv,  text/csv
            json, '',               '',                orders.JSON, text/csv
            csv,  '',               '',                orders.csv,  application/json
            json, '',               '',                orders.dat,  application/json; charset=UTF-8
            csv,  '',               '',                orders.dat,  application/octet-stream
            """)
    void theFormatComesFromTheRecipeThenTheOptionThenTheNameThenTheContentType(
            String actual, String stated, String option, String fileName, String contentType) throws IOException {
        String table = template.requestBodyAndHeaders(
                totals(stated) + option,
                (actual.equals("json") ? JSON : ORDERS).getBytes(UTF_8),
                Map.of(Exchange.FILE_NAME, fileName, Exchange.CONTENT_TYPE, contentType),
                String.class);

        assertThat(table).isEqualTo(TOTALS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "ndjson", "parquet", "xlsx"})
    void theBytesOfATableAreReadAgainByTheirContentType(String format) throws Exception {
        String copy = recipe("{name: orders}", "select * from orders", "site string", "qty string");
        String first = running(copy) + "&format=" + format;
        String second = totals("");
        routes(r -> r.from("direct:in").to(first).convertBodyTo(byte[].class).to(second));

        assertThat(text("direct:in", ORDERS)).isEqualTo(TOTALS);
    }

    @Test
    void theExchangesCharsetIsTheDefaultEncoding() throws IOException {
        byte[] latin = ORDERS.getBytes(ISO_8859_1);

        assertThat(sentAs("ISO-8859-1", totals(""), latin)).isEqualTo(TOTALS);
        assertThat(errorOf(send(totals(""), latin)).detail()).contains("encoding");
    }

    @Test
    void theRecipesEncodingWins() throws IOException {
        assertThat(sentAs("ISO-8859-1", totals(", csv: {encoding: UTF-8}"), ORDERS.getBytes(UTF_8)))
                .isEqualTo(TOTALS);
    }

    @Test
    void aStringIsNeverDecodedAgain() throws IOException {
        assertThat(sentAs("ISO-8859-1", totals(""), ORDERS)).isEqualTo(TOTALS);
        assertThat(text(totals(", csv: {encoding: windows-1252}"), ORDERS)).isEqualTo(TOTALS);
    }

    private String totals(String sourceMembers) throws IOException {
        return running(TOTALS_RECIPE.replace("{name: orders}", "{name: orders" + sourceMembers + "}"));
    }

    private String sentAs(String charset, String uri, Object body) {
        Exchange reply = template.send(uri, exchange -> {
            exchange.setProperty(Exchange.CHARSET_NAME, charset);
            exchange.getMessage().setBody(body);
        });
        assertThat(reply.getException()).isNull();
        return reply.getMessage().getBody(String.class);
    }
}
