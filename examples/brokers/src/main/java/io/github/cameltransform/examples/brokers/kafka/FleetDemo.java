package io.github.cameltransform.examples.brokers.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Starts two workers and asks them twice for every table. Its argument, if any, is a cluster's bootstrap address. */
public final class FleetDemo {
    private static final int WORKERS = 2;

    /** The most workers that can have work. */
    private static final int PARTITIONS = 6;

    private FleetDemo() {}

    public static void main(String[] arguments) throws Exception {
        List<String> tables = Recipes.tables();
        if (arguments.length > 0) {
            play(arguments[0], tables);
        } else {
            try (EmbeddedKafka kafka = new EmbeddedKafka()) {
                play(kafka.address(), tables);
            }
        }
        printPublished(tables);
    }

    private static void play(String bootstrap, List<String> tables) throws Exception {
        System.out.println("Kafka is at " + bootstrap);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrap))) {
            createMissingTopics(admin);
            try (WorkerProcesses workers = new WorkerProcesses(WORKERS, bootstrap);
                    Requester requester = new Requester(bootstrap)) {
                // Or the first to join would take every request.
                while (members(admin) < workers.requireAlive()) {
                    Thread.sleep(100);
                }
                refresh("Every table", tables, requester, workers);
                refresh("Every table again", tables, requester, workers);
                refresh("A key that names no recipe", List.of("../recipes/" + tables.get(0)), requester, workers);
            }
        }
    }

    private static void refresh(String story, List<String> keys, Requester requester, WorkerProcesses workers)
            throws Exception {
        System.out.printf("%n%s: %s%n", story, String.join(", ", keys));
        for (String key : keys) {
            requester.request(key);
        }
        while (requester.isWaiting()) {
            workers.requireAlive();
            requester.printNewResults();
        }
    }

    private static void createMissingTopics(Admin admin) throws ExecutionException, InterruptedException {
        Set<String> existing = admin.listTopics().names().get();
        List<NewTopic> missing = Stream.of(WorkerRoute.REQUESTS, WorkerRoute.RESULTS)
                .filter(topic -> !existing.contains(topic))
                .map(topic -> new NewTopic(topic, Optional.of(PARTITIONS), Optional.empty()))
                .toList();
        admin.createTopics(missing).all().get();
    }

    private static int members(Admin admin) throws ExecutionException, InterruptedException {
        try {
            return admin.describeConsumerGroups(List.of(WorkerRoute.GROUP)).all().get().values().stream()
                    .filter(group -> group.groupState() == GroupState.STABLE)
                    .map(ConsumerGroupDescription::members)
                    .mapToInt(members -> members.size())
                    .sum();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return 0;
            }
            throw e;
        }
    }

    private static void printPublished(List<String> tables) throws IOException {
        for (String table : tables) {
            Path file = Path.of("tables", table + ".csv");
            if (Files.exists(file)) {
                System.out.printf("%n%s%n", file);
                try (Stream<String> lines = Files.lines(file)) {
                    lines.limit(10).forEach(line -> System.out.println("  " + line));
                }
            }
        }
    }
}
