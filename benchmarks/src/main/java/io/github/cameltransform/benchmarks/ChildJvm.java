package io.github.cameltransform.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A JVM for work that needs its own heap or class path. It prints a line once it is ready. For each line that it is sent
 * it does its job and answers with a line, and it ends with its input.
 */
final class ChildJvm implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final String mainClass;
    private final Process process;

    @FunctionalInterface
    interface Job {
        String answer(String request) throws Exception;
    }

    private ChildJvm(String mainClass, Process process) {
        this.mainClass = mainClass;
        this.process = process;
    }

    /** Starts a class of this module. */
    static ChildJvm start(List<String> options, Class<?> main, Path... arguments) throws IOException {
        return start(options, System.getProperty("java.class.path"), main.getName(), arguments);
    }

    static ChildJvm start(List<String> options, String classPath, String mainClass, Path... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, mainClass));
        for (Path argument : arguments) {
            command.add(argument.toString());
        }
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        ChildJvm child = new ChildJvm(mainClass, process);
        child.nextLine();
        return child;
    }

    /** The child's half. */
    static void serve(Job job) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.out.println("ready");
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            System.out.println(job.answer(request));
        }
    }

    String ask(String request) throws IOException {
        send(request);
        return nextLine();
    }

    void send(String request) throws IOException {
        Writer requests = process.outputWriter(UTF_8);
        requests.write(request + "\n");
        requests.flush();
    }

    boolean hasAnswered() throws IOException {
        if (!process.isAlive()) {
            throw new IOException(mainClass + " has ended. Its own error is above.");
        }
        return process.inputReader(UTF_8).ready();
    }

    /** As {@code kill -9} does. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }

    private String nextLine() throws IOException {
        String line = process.inputReader(UTF_8).readLine();
        if (line == null) {
            throw new IOException(mainClass + " ended without an answer. Its own error is above.");
        }
        return line;
    }
}
