package io.github.cameltransform;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other JVMs on the tests' class path. */
final class Children {
    private Children() {}

    static ProcessBuilder java(Class<?> main, Path scratch, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true);
    }
}
