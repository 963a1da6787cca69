package io.github.cameltransform.benchmarks;

import io.github.cameltransform.TransformEngine;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Whether each batch takes effect exactly once, when the process that publishes it is killed and the batch comes again. */
final class Kills {
    static final String NAME = "kills";

    /** One batch in so many is killed again as it is redelivered. */
    private static final int KILLED_AGAIN = 5;

    private static final long POLL_NANOS = 250_000;

    /** What a kill left in the directory. */
    enum Remains {
        NOTHING,
        STAGED_FOLDER,
        COMMIT_FILE
    }

    /** How long a fresh process takes: for a whole run, from its staged folder to its commit file, and until that is gone. */
    private record Phases(long run, long staging, long renaming) {}

    private final TransformEngine engine;
    private final String classPath;
    private final Path directory;
    private final Path temporary;
    private final File stagedFolder;
    private final File commitFile;
    private final Random random;

    private Kills(TransformEngine engine, String classPath, Path data, int seed) throws IOException {
        Path own = Folders.emptied(data.resolve(NAME + "-" + seed));
        this.engine = engine;
        this.classPath = classPath;
        this.directory = own.resolve("tables");
        this.temporary = own.resolve("tmp");
        this.stagedFolder =
                directory.resolve("." + KilledTables.FIRST_TABLE + ".staged").toFile();
        this.commitFile =
                directory.resolve("." + KilledTables.FIRST_TABLE + ".commit").toFile();
        this.random = new Random(seed);
    }

    /** The process that is killed. It publishes the batches whose numbers it is sent. */
    public static void main(String[] arguments) throws Exception {
        try (TransformEngine engine = TransformEngine.create()) {
            ChildJvm.serve(batch -> KilledTables.publish(engine, Path.of(arguments[0]), Integer.parseInt(batch))
                    .tableNames()
                    .toString());
        }
    }

    /** Prints what the kills left, and says whether all came right and they reached both halves of the commit. */
    static boolean run(int kills, Path data) throws IOException, InterruptedException {
        long start = System.nanoTime();
        String classPath = withUnpackedDriver(Folders.emptied(data.resolve(NAME + "-driver")));
        // Starting a process takes most of the time, so each core has a directory of its own.
        int directories = Math.min(kills, Runtime.getRuntime().availableProcessors());
        ExecutorService threads = Executors.newFixedThreadPool(directories);
        List<Remains> left = new ArrayList<>();
        try (TransformEngine engine = TransformEngine.create()) {
            List<Callable<List<Remains>>> shares = IntStream.range(0, directories)
                    .<Callable<List<Remains>>>mapToObj(
                            i -> () -> new Kills(engine, classPath, data, i).make((kills + i) / directories))
                    .toList();
            for (Future<List<Remains>> share : threads.invokeAll(shares)) {
                left.addAll(share.get());
            }
        } catch (ExecutionException e) {
            System.out.println(NAME + ": failed. " + e.getCause());
            return false;
        } finally {
            threads.shutdown();
        }
        boolean passed = left.contains(Remains.STAGED_FOLDER) && left.contains(Remains.COMMIT_FILE);
        System.out.printf(
                Locale.ROOT,
                "%s: %,d in %d s. %,d left only a staged folder, %,d a commit file, and %,d neither. No batch was lost or applied twice, and each gave its changes: %s.%n%n",
                NAME,
                left.size(),
                Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                Collections.frequency(left, Remains.STAGED_FOLDER),
                Collections.frequency(left, Remains.COMMIT_FILE),
                Collections.frequency(left, Remains.NOTHING),
                passed ? "passed" : "failed, as the kills missed a half of the commit");
        return passed;
    }

    private List<Remains> make(int kills) throws IOException {
        KilledTables tables = new KilledTables(directory);
        List<Remains> left = new ArrayList<>();
        deliver(0, tables);
        Phases phases = timed(1);
        deliver(1, tables);
        for (int batch = 2; left.size() < kills; batch++) {
            do {
                left.add(kill(batch, phases));
            } while (left.size() < kills && random.nextInt(KILLED_AGAIN) == 0);
            deliver(batch, tables);
        }
        return left;
    }

    private void deliver(int batch, KilledTables tables) throws IOException {
        List<String> faults = tables.faultsAfter(batch, KilledTables.publish(engine, directory, batch));
        if (!faults.isEmpty() || remains() != Remains.NOTHING) {
            throw new IllegalStateException(
                    "After batch " + batch + " in " + directory + ", which left " + remains() + ": " + faults);
        }
    }

    private Phases timed(int batch) throws IOException {
        try (ChildJvm child = publishing(batch)) {
            long start = System.nanoTime();
            long staged = await(stagedFolder::exists, child);
            long decided = await(() -> commitFile.exists() || !stagedFolder.exists(), child);
            long finished = await(() -> !stagedFolder.exists(), child);
            return new Phases(await(() -> false, child) - start, decided - staged, finished - decided);
        }
    }

    private Remains kill(int batch, Phases phases) throws IOException {
        boolean recovering = remains() != Remains.NOTHING;
        long stagedAt = stagedFolder.lastModified();
        try (ChildJvm child = publishing(batch)) {
            int aim = random.nextInt(5);
            long span;
            if (recovering) {
                await(() -> stagedFolder.lastModified() != stagedAt, child);
                span = phases.renaming();
            } else if (aim == 0) {
                span = phases.run();
            } else if (aim <= 2) {
                await(stagedFolder::exists, child);
                span = phases.staging();
            } else {
                await(commitFile::exists, child);
                span = phases.renaming();
            }
            long moment = System.nanoTime() + (long) (random.nextDouble() * span);
            await(() -> System.nanoTime() >= moment, child);
            child.kill();
        }
        return remains();
    }

    private ChildJvm publishing(int batch) throws IOException {
        // A killed JVM leaves its temporary files.
        List<String> options = List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + Folders.emptied(temporary));
        ChildJvm child = ChildJvm.start(options, classPath, Kills.class.getName(), directory);
        child.send(Integer.toString(batch));
        return child;
    }

    /** The time at which the condition holds, or the child is done. */
    private static long await(BooleanSupplier condition, ChildJvm child) throws IOException {
        while (!condition.getAsBoolean() && !child.hasAnswered()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        return System.nanoTime();
    }

    /** This class path, with a DuckDB driver that finds its library beside its jar, and so need not unpack it at each start. */
    private static String withUnpackedDriver(Path folder) throws IOException {
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            entries.add(
                    entry.contains("duckdb_jdbc")
                            ? unpacked(Path.of(entry), folder).toString()
                            : entry);
        }
        return String.join(File.pathSeparator, entries);
    }

    private static Path unpacked(Path driver, Path folder) throws IOException {
        Path jar = Files.copy(driver, folder.resolve("driver.jar"));
        try (FileSystem content = FileSystems.newFileSystem(jar);
                DirectoryStream<Path> libraries = Files.newDirectoryStream(content.getPath("/"), "libduckdb_java*")) {
            for (Path library : libraries) {
                Files.move(library, folder.resolve(library.getFileName().toString()));
            }
        }
        return jar;
    }

    private Remains remains() {
        return commitFile.exists()
                ? Remains.COMMIT_FILE
                : stagedFolder.exists() ? Remains.STAGED_FOLDER : Remains.NOTHING;
    }
}
