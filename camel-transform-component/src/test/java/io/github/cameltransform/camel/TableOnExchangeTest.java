package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class TableOnExchangeTest extends RouteFixture {
    private static final String EVERY_TYPE = recipe(
            "",
            "select 'süd' as s, 7 as i, 12345678901234567890.10 as d, 0.00000001 as tiny, 0.5::double as f, true as b,"
                    + " date '2024-03-01' as day, timestamptz '2024-03-01 10:00:00Z' as at_time, '{\"k\":[1]}' as j, null::varchar as nothing",
            "s string",
            "i integer",
            "d decimal",
            "tiny decimal",
            "f float",
            "b boolean",
            "day date",
            "at_time timestamp",
            "j json",
            "nothing string");
    private static final String EVERY_TYPE_AS_JSON =
            "{\"s\":\"süd\",\"i\":7,\"d\":12345678901234567890.10,\"tiny\":0.00000001,\"f\":0.5,\"b\":true,"
                    + "\"day\":\"2024-03-01\",\"at_time\":\"2024-03-01T10:00:00Z\",\"j\":{\"k\":[1]},\"nothing\":null}";

    @Test
    void headersDescribeTheTableAndOthersPassThrough() throws Exception {
        routeTo(running(TOTALS_RECIPE));

        Message reply = template.send("direct:in", exchange -> {
                    exchange.getMessage().setBody(ORDERS);
                    exchange.getMessage().setHeader("batch", 12);
                })
                .getMessage();

        String sha256 =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(TOTALS.getBytes(UTF_8)));
        assertThat(reply.getHeaders())
                .containsExactlyInAnyOrderEntriesOf(Map.of(
                        "CamelTransformTable",
                        "result",
                        "CamelTransformRowCount",
                        2L,
                        "CamelTransformRejectedCount",
                        0L,
                        "CamelTransformSha256",
                        sha256,
                        "CamelTransformProblemCount",
                        0L,
                        "CamelTransformPath",
                        "result.csv",
                        "CamelTransformStale",
                        false,
                        "CamelTransformChanged",
                        true,
                        "Content-Type",
                        "text/csv; charset=UTF-8",
                        "batch",
                        12));
    }

    @TestFactory
    Stream<DynamicTest> goesToAFileAndSplitsIntoRowsInEveryFormat() throws Exception {
        List<Object> split = new ArrayList<>();
        routes(r -> r.from("direct:in")
                .toD("transform:run?format=${header.format}")
                .to("file:" + directory + "?fileName=${header.CamelTransformTable}.${header.format}")
                .split(r.body())
                .streaming()
                .process(row -> split.add(row.getMessage().getBody(Map.class).get("n"))));
        return eachSize(rows -> {
            for (TableFormat format : TableFormat.values()) {
                split.clear();
                Table table = (Table) template.requestBodyAndHeader("direct:in", numbers(rows), "format", format.id());

                assertThat(table.size() > 256 << 10)
                        .as("past what stays in memory")
                        .isEqualTo(rows == LARGE);
                assertThat(directory.resolve("result." + format.id())).hasBinaryContent(bytesOf(table));
                assertThat(split).isEqualTo(LongStream.range(0, rows).boxed().toList());
            }
        });
    }

    @Test
    void aFileEndpointMayChangeTheCharset() throws Exception {
        routes(r -> r.from("direct:in")
                .to(running(TOTALS_RECIPE))
                .to("file:" + directory + "?fileName=out.csv&charset=ISO-8859-1"));
        template.sendBody("direct:in", ORDERS);

        assertThat(directory.resolve("out.csv")).hasBinaryContent(TOTALS.getBytes(ISO_8859_1));
    }

    @Test
    void theTableAndItsRowsMarshalWithExactValues() throws Exception {
        routes(r -> {
            r.from("direct:table").marshal().json();
            r.from("direct:rows")
                    .split(r.body())
                    .streaming()
                    .marshal()
                    .json()
                    .convertBodyTo(String.class)
                    .to("seda:out");
            r.from("direct:list").convertBodyTo(List.class).marshal().json();
        });

        for (TableFormat format : TableFormat.values()) {
            Table table = table("transform:run?format=" + format.id(), EVERY_TYPE);
            template.sendBody("direct:rows", table);

            assertThat(received().getMessage().getBody()).as(format.id()).isEqualTo(EVERY_TYPE_AS_JSON);
            assertThat(text("direct:table", table))
                    .isEqualTo(text("direct:list", table))
                    .isEqualTo("[" + EVERY_TYPE_AS_JSON + "]");
        }
    }

    @TestFactory
    Stream<DynamicTest> convertsAndMarshals() throws Exception {
        routes(r -> {
            r.from("direct:list").convertBodyTo(List.class);
            r.from("direct:text").convertBodyTo(String.class);
            r.from("direct:bytes").convertBodyTo(byte[].class);
            r.from("direct:json").marshal().json();
        });
        return eachSize(rows -> {
            Table table = table("transform:run", numbers(rows));

            assertThat(template.requestBody("direct:list", table))
                    .asInstanceOf(InstanceOfAssertFactories.LIST)
                    .hasSize(rows)
                    .startsWith(Map.of("n", 0L, "digest", "cfcd208495d565ef66e7dff9f98764da"));
            assertThat(template.requestBody("direct:text", table)).isEqualTo(new String(bytesOf(table), UTF_8));
            assertThat(template.requestBody("direct:bytes", table)).isEqualTo(bytesOf(table));
            assertThat(new ObjectMapper().readTree(text("direct:json", table))).hasSize(rows);
        });
    }

    @Test
    void parquetDoesNotConvertToText() throws Exception {
        routes(r -> r.from("direct:in").to("transform:run?format=parquet").convertBodyTo(String.class));

        assertThat(send("direct:in", numbers(1)).getException()).hasStackTraceContaining("is not text");
    }

    @TestFactory
    Stream<DynamicTest> outlivesItsExchange() throws Exception {
        routes(r -> {
            r.from("direct:in")
                    .to("transform:run")
                    .wireTap("seda:out")
                    .to("seda:out")
                    .to("direct:batch");
            r.from("direct:batch")
                    .aggregate(r.constant(true), new GroupedBodyAggregationStrategy())
                    .completionSize(2)
                    .to("seda:batches");
        });
        return eachSize(rows -> {
            List<Object> held = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                held.add(send("direct:in", numbers(rows)).getMessage().getBody());
                held.add(received().getMessage().getBody());
                held.add(received().getMessage().getBody());
            }
            held.addAll((List<?>) consumer.receiveBody("seda:batches", 60_000));

            assertThat(scratch).isEmptyDirectory();
            assertThat(held)
                    .hasSize(8)
                    .allSatisfy(table -> assertThat((Table) table).hasSize(rows));
        });
    }

    @TestFactory
    Stream<DynamicTest> isAnHttpReply() throws Exception {
        String address = "http://127.0.0.1:" + freePort();
        routes(r -> r.from("netty-http:" + address + "?matchOnUriPrefix=true")
                .toD("transform:run?format=${header.format}"));
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        return eachSize(rows -> {
            for (TableFormat format : List.of(TableFormat.CSV, TableFormat.PARQUET)) {
                HttpResponse<byte[]> reply = client.send(
                        HttpRequest.newBuilder(URI.create(address + "/?format=" + format.id()))
                                .timeout(Duration.ofMinutes(1))
                                .POST(HttpRequest.BodyPublishers.ofString(numbers(rows)))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray());

                assertThat(reply.headers().allValues("Content-Type")).containsExactly(format.contentType());
                assertThat(reply.body())
                        .isEqualTo(bytesOf(table("transform:run?format=" + format.id(), numbers(rows))));
            }
        });
    }
}
