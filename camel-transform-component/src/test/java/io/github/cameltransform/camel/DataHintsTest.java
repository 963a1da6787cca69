package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileDefaultBinding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A name, a content type or a charset counts only for the data that it came with. */
class DataHintsTest extends RouteFixture {
    private static final String COPY = "transform:query?query=from dual";
    private static final String PEOPLE = "k,who\na,Zoë\n";
    private static final String SITES = "k,site\na,Tromsø\n";
    private static final String SITES_JSON = "[\n{\"k\": \"a\", \"site\": \"Tromsø\"}\n]";
    private static final String JOINED = "who,site\nZoë,Tromsø\n";

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, ''", "'', ISO-8859-1", "ISO-8859-1, ISO-8859-1", "ISO-8859-1, UTF-16LE"})
    void eachFileHasItsOwnCharset(String ofBody, String ofVariable) throws Exception {
        String people = fileIn("people", PEOPLE, ofBody);
        String sites = fileIn("sites", SITES, ofVariable) + "&noop=true";
        String join = join();
        routes(r -> r.from(people)
                .pollEnrich()
                .constant(sites)
                .timeout(60_000)
                .variableReceive("source_sites")
                .end()
                .to(join + "&throwExceptionOnFailure=false")
                .to("seda:out"));

        assertThat(received().getMessage().getBody(String.class)).isEqualTo(JOINED);
    }

    @ParameterizedTest
    @CsvSource({"application/json, UTF-8", "text/csv; charset=ISO-8859-1, ISO-8859-1", "text/csv, UTF-8"})
    void anHttpResponseIsReadByItsOwnContentType(String type, Charset charset) throws Exception {
        String server = "netty-http:http://127.0.0.1:" + freePort() + "/sites";
        byte[] sites = (type.contains("json") ? SITES_JSON : SITES).getBytes(charset);
        routes(r -> r.from(server).setBody(r.constant(sites)).setHeader(Exchange.CONTENT_TYPE, r.constant(type)));
        enrichFrom(server);

        assertThat(reply(PEOPLE.getBytes(UTF_8), Map.of(Exchange.FILE_NAME, "people.csv"), null))
                .isEqualTo(JOINED);
    }

    @Test
    void theRequestsHeadersSayNothingOfAVariable() throws Exception {
        routes(r -> r.from("direct:sites").setBody(r.constant(SITES.getBytes(UTF_8))));
        enrichFrom("direct:sites");

        assertThat(reply(
                        "[{\"k\": \"a\", \"who\": \"Zoë\"}]",
                        Map.of(Exchange.CONTENT_TYPE, "application/json", Exchange.FILE_NAME, "people.json"),
                        null))
                .isEqualTo(JOINED);
        assertThat(reply(
                        PEOPLE.getBytes(ISO_8859_1),
                        Map.of(Exchange.CONTENT_TYPE, "text/csv; charset=ISO-8859-1"),
                        "ISO-8859-1"))
                .isEqualTo(JOINED);
    }

    @Test
    void jsonAnswersJson() throws Exception {
        routes(r -> r.from("direct:sites").setBody(r.constant(SITES_JSON.getBytes(UTF_8))));
        enrichFrom("direct:sites");

        assertThat(reply("[{\"k\": \"a\", \"who\": \"Zoë\"}]", Map.of(Exchange.CONTENT_TYPE, "application/json"), null))
                .isEqualTo(JOINED);
    }

    @Test
    void aRemoteFileIsReadByItsName() throws Exception {
        GenericFile<String> remote = new GenericFile<>();
        remote.setFile("an entry of a listing");
        remote.setFileName("sites.json");
        remote.setBinding(new GenericFileDefaultBinding<>());
        remote.setBody(SITES_JSON.getBytes(UTF_8));
        String join = join();
        routes(r -> r.from("direct:in")
                .process(exchange -> exchange.setVariable("source_sites", remote))
                .to(join));

        assertThat(text("direct:in", PEOPLE)).isEqualTo(JOINED);
    }

    @ParameterizedTest
    @ValueSource(strings = {SITES_JSON, "[{\"k\":\"a\"}]", "{\"k\":\"a\"}\n{\"k\":\"b\"}\n", "{\n  \"k\": 1\n}"})
    void jsonThatNothingDescribesIsRefused(String json) throws Exception {
        String count = running(recipe("{name: sites}", "select count(*) as n from sites", "n integer"));

        Exchange failed = template.send(count, exchange -> exchange.setVariable("source_sites", json));

        assertThat(errorOf(failed).code()).isEqualTo(ErrorCode.TRANSFORM_SOURCE_INVALID);
        assertThat(errorOf(failed).detail()).contains("JSON");
    }

    @ParameterizedTest
    @CsvSource({"csv, orders.json", "json, orders.csv", "ndjson, orders.csv", "parquet, orders.csv", "csv, orders.tsv"})
    void ourReplyIsReadAsWeWroteIt(String format, String staleName) throws Exception {
        String first = COPY + "&inputFormat=csv&format=" + format;
        routes(r -> r.from("direct:in")
                .to(first)
                .setHeader(Exchange.FILE_NAME, r.constant(staleName))
                .convertBodyTo(byte[].class)
                .to(COPY + "&format=" + format)
                .convertBodyTo(InputStream.class)
                .to(COPY));

        assertThat(reply(PEOPLE.getBytes(ISO_8859_1), Map.of(), "ISO-8859-1")).isEqualTo(PEOPLE);
    }

    @Test
    void aReplyThatCamelEncodesAgainIsInTheExchangesCharset() throws Exception {
        routes(r -> r.from("direct:in")
                .to(COPY)
                .convertBodyTo(String.class)
                .convertBodyTo(byte[].class)
                .to(COPY));

        assertThat(reply(PEOPLE.getBytes(ISO_8859_1), Map.of(), "ISO-8859-1")).isEqualTo(PEOPLE);
    }

    @Test
    void aReplyIntoAVariableLeavesTheBodyItsOwnHints() throws Exception {
        routes(r ->
                r.from("direct:in").toV(COPY + "&format=json", null, "aside").to(COPY));

        assertThat(reply(
                        PEOPLE.getBytes(ISO_8859_1),
                        Map.of(Exchange.FILE_NAME, "people.csv", Exchange.CONTENT_TYPE, "application/x-ndjson"),
                        "ISO-8859-1"))
                .isEqualTo(PEOPLE);
    }

    private String join() throws IOException {
        return running(recipe(
                "{name: people}, {name: sites}",
                "select who, site from people join sites using (k)",
                "who string",
                "site string"));
    }

    private void enrichFrom(String uri) throws Exception {
        String join = join();
        routes(r -> r.from("direct:in")
                .enrich()
                .constant(uri)
                .variableReceive("source_sites")
                .end()
                .to(join));
    }

    private String fileIn(String folder, String text, String charset) throws IOException {
        Files.writeString(write(folder + "/data.csv", ""), text, charset.isEmpty() ? UTF_8 : Charset.forName(charset));
        return polling(folder) + (charset.isEmpty() ? "" : "&charset=" + charset);
    }

    private String reply(Object body, Map<String, Object> headers, String charset) {
        Exchange reply = template.send("direct:in", exchange -> {
            exchange.setProperty(Exchange.CHARSET_NAME, charset);
            exchange.getMessage().getHeaders().putAll(headers);
            exchange.getMessage().setBody(body);
        });
        assertThat(reply.getException()).isNull();
        return reply.getMessage().getBody(String.class);
    }
}
