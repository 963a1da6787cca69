package io.github.cameltransform.examples.brokers.kafka;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** {@link Worker}s in JVMs of their own, which stop when this one does. */
final class WorkerProcesses implements AutoCloseable {
    private final List<Process> processes = new CopyOnWriteArrayList<>();

    WorkerProcesses(int count, String bootstrap) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName(), bootstrap));
        for (int i = 0; i < count; i++) {
            processes.add(new ProcessBuilder(command).inheritIO().start());
        }
    }

    /** How many are left, which is at least one. */
    long requireAlive() {
        long alive = processes.stream().filter(Process::isAlive).count();
        if (alive == 0) {
            throw new IllegalStateException("Every worker has ended");
        }
        return alive;
    }

    @Override
    public void close() {
        processes.forEach(Process::destroy);
        processes.forEach(process -> process.onExit().join());
    }
}
