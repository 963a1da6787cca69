package io.github.cameltransform.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.Table;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutMonitoringTest {
    @Test
    void aRouteRunsWithNeitherMicrometerNorCamelHealthOnTheClassPath(@TempDir Path directory) throws Exception {
        Map<Boolean, List<String>> byOptional = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .collect(Collectors.partitioningBy(entry -> entry.matches(".*(micrometer|camel-health)-[^/]*\\.jar")));
        assertThat(byOptional.get(true)).anyMatch(jar -> jar.contains("micrometer-core"));
        Path log = directory.resolve("log");

        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(File.pathSeparator, byOptional.get(false)),
                        Child.class.getName(),
                        RouteFixture.numbers(3))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(child.waitFor(2, TimeUnit.MINUTES)).as("the child ends").isTrue();
        } finally {
            child.destroyForcibly();
        }

        assertThat(log).content().contains("3 rows").doesNotContain("NoClassDefFoundError");
        assertThat(child.exitValue()).isZero();
    }

    static final class Child {
        private Child() {}

        public static void main(String[] recipe) throws Exception {
            try (CamelContext context = new DefaultCamelContext()) {
                RouteBuilder.addRoutes(context, r -> r.from("direct:in").to("transform:run"));
                context.start();
                Table table = context.createProducerTemplate().requestBody("direct:in", recipe[0], Table.class);
                System.out.println(table.rowCount() + " rows");
            }
        }
    }
}
