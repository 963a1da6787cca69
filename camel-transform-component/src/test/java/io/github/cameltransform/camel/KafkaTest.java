package io.github.cameltransform.camel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class KafkaTest extends RouteFixture {
    private static KafkaRaftServer broker;
    private static String address;

    @BeforeAll
    static void startBroker(@TempDir Path home) throws Exception {
        address = "127.0.0.1:" + freePort();
        String controller = "127.0.0.1:" + freePort();
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@" + controller,
                "log.dirs", home.resolve("log").toString(),
                "log.cleaner.dedupe.buffer.size", "2097152"));
        Path file = home.resolve("server.properties");
        try (Writer writer = Files.newBufferedWriter(file)) {
            settings.store(writer, null);
        }
        String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
        assertThat(StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8)))
                .isZero();
        broker = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        broker.startup();
    }

    @AfterAll
    static void stopBroker() {
        broker.shutdown();
        broker.awaitShutdown();
    }

    @TestFactory
    Stream<DynamicTest> aTextTableIsOneRecord() throws Exception {
        routes(r -> r.from("direct:in").to("transform:run").to("kafka:text?useIterator=false&brokers=" + address));
        return eachSize(rows -> arrivesWhole("text", rows));
    }

    @TestFactory
    Stream<DynamicTest> parquetNeedsAByteSerializer() throws Exception {
        routes(r -> r.from("direct:in")
                .to("transform:run?format=parquet")
                .to("kafka:binary?useIterator=false&brokers=" + address + "&valueSerializer="
                        + ByteArraySerializer.class.getName()));
        return eachSize(rows -> arrivesWhole("binary", rows));
    }

    private void arrivesWhole(String topic, int rows) throws IOException {
        Table table = table("direct:in", numbers(rows));

        List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
        try (KafkaConsumer<byte[], byte[]> reader = new KafkaConsumer<>(
                Map.of("bootstrap.servers", address, "fetch.max.wait.ms", "20"),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            reader.assign(partition);
            reader.seek(partition.get(0), reader.endOffsets(partition).get(partition.get(0)) - 1);
            assertThat(reader.poll(Duration.ofMinutes(1)))
                    .allSatisfy(sent -> assertThat(sent.headers())
                            .extracting(Header::key)
                            .contains("Content-Type")
                            .noneMatch(name -> name.startsWith("Camel")))
                    .extracting(ConsumerRecord::value)
                    .containsExactly(bytesOf(table));
        }
    }
}
