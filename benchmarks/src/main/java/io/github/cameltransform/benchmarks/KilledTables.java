package io.github.cameltransform.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.SourceData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tables that {@link Kills} publishes, and what they must hold, worked out in plain Java. A batch's number decides its rows. */
final class KilledTables {
    /** The commit's files are named after it. */
    static final String FIRST_TABLE = "ledger";

    private static final int KEYS = 12;
    private static final int REGIONS = 3;
    private static final Recipe RECIPE = Recipe.of("""
            clock: pinned
            sources: [{name: events}]
            transform:
              engine: duckdb_sql
              steps: [{step_id: typed, sql: "select id::int as id, batch::int as batch, region, gone::boolean as gone from events"}]
            tables:
              - name: ledger
                mode: append
                partition_by: [region]
                changes: true
                columns: [{name: id, type: integer}, {name: batch, type: integer}, {name: region, type: string}]
              - name: latest
                mode: upsert
                grain: [id]
                delete_when: gone
                changes: true
                keep_changes: 3
                columns: &columns [{name: id, type: integer}, {name: batch, type: integer}]
              - {name: states, mode: history, grain: [id], columns: *columns}
            """);

    private record Event(int id, int batch, boolean gone) {
        String row() {
            return id + "," + batch;
        }

        String ledgerRow() {
            return row() + ",r" + id % REGIONS;
        }
    }

    private final Path directory;
    private final List<Event> ledger = new ArrayList<>();
    private final Map<Integer, Event> latest = new TreeMap<>();

    KilledTables(Path directory) {
        this.directory = directory;
    }

    static RunResult publish(TransformEngine engine, Path directory, int batch) {
        String csv = eventsOf(batch).stream()
                .map(event -> event.ledgerRow() + "," + event.gone() + "\n")
                .collect(joining("", "id,batch,region,gone\n", ""));
        return engine.runAll(
                RECIPE,
                RunOptions.defaults()
                        .withoutVerification()
                        .withPublishTo(directory)
                        .withBatchId("batch " + batch)
                        .withParameter("as_of", instantOf(batch).toString())
                        .withData(SourceData.text(csv)));
    }

    /** What is wrong once the batch has been delivered to its end. Call it for each batch in turn. */
    List<String> faultsAfter(int batch, RunResult result) throws IOException {
        List<Event> events = eventsOf(batch);
        ledger.addAll(events);
        List<String> changes = new ArrayList<>();
        for (Event event : events) {
            Event before = event.gone() ? latest.remove(event.id()) : latest.put(event.id(), event);
            if (!event.gone()) {
                changes.add(event.row() + (before == null ? ",insert" : ",update"));
            } else if (before != null) {
                changes.add(before.row() + ",delete");
            }
        }
        Stream<String> states = ledger.stream()
                .map(event -> event.row() + "," + instantOf(event.batch()) + ","
                        + (event.batch() == batch ? "" : instantOf(event.batch() + 1)));
        return Stream.of(
                        difference("ledger", ledger.stream().map(Event::ledgerRow), published("ledger")),
                        difference("latest", latest.values().stream().map(Event::row), published("latest.csv")),
                        difference("states", states, published("states.csv")),
                        difference(
                                "the changes of ledger",
                                events.stream().map(event -> event.ledgerRow() + ",insert"),
                                changes(result, "ledger")),
                        difference("the changes of latest", changes.stream(), changes(result, "latest")))
                .flatMap(Optional::stream)
                .toList();
    }

    private static List<Event> eventsOf(int batch) {
        SplittableRandom random = new SplittableRandom(batch);
        return random.ints(KEYS / 2, 0, KEYS).distinct().boxed().toList().stream()
                .map(id -> new Event(id, batch, random.nextInt(4) == 0))
                .toList();
    }

    private static Instant instantOf(int batch) {
        return Instant.EPOCH.plus(Duration.ofDays(batch));
    }

    /** The rows of a file, or of all files in a folder, as a reader of the directory finds them. */
    private List<String> published(String name) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory.resolve(name))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.readString(file).lines().skip(1).forEach(rows::add);
            }
        }
        return rows;
    }

    private static List<String> changes(RunResult result, String table) throws IOException {
        return new String(
                        result.table(table).changes().orElseThrow().openStream().readAllBytes(), UTF_8)
                .lines()
                .skip(1)
                .toList();
    }

    private static Optional<String> difference(String subject, Stream<String> expected, List<String> found) {
        Map<String, Integer> surplus = new TreeMap<>();
        found.forEach(row -> surplus.merge(row, 1, Integer::sum));
        expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
        surplus.values().removeIf(count -> count == 0);
        return surplus.isEmpty()
                ? Optional.empty()
                : Optional.of(subject + ": rows too many (above 0) or too few: " + surplus);
    }
}
