package io.github.cameltransform.examples.brokers.kafka;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A plain Kafka client that asks for refreshes and prints their results. */
final class Requester implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final KafkaProducer<String, String> requests;
    private final KafkaConsumer<String, String> results;
    private final Set<String> unanswered = new HashSet<>();

    Requester(String bootstrap) {
        Map<String, Object> settings = Map.of("bootstrap.servers", bootstrap);
        requests = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        results = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        List<TopicPartition> partitions = results.partitionsFor(WorkerRoute.RESULTS).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        results.assign(partitions);
        results.endOffsets(partitions).forEach(results::seek);
    }

    void request(String table) throws ExecutionException, InterruptedException {
        RecordMetadata sent = requests.send(new ProducerRecord<>(WorkerRoute.REQUESTS, table, ""))
                .get();
        unanswered.add(sent.partition() + "@" + sent.offset());
    }

    boolean isWaiting() {
        return !unanswered.isEmpty();
    }

    /** A request is answered twice if its worker dies between the result and the commit. The first answer counts. */
    void printNewResults() throws IOException {
        for (ConsumerRecord<String, String> result : results.poll(Duration.ofMillis(500))) {
            if (unanswered.remove(JSON.readTree(result.value()).path("request").asText())) {
                System.out.println(result.value());
            }
        }
    }

    @Override
    public void close() {
        requests.close();
        results.close();
    }
}
