package io.github.cameltransform.starter.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles the manual's Java snippets, all at once because starting the compiler is the slow part. */
final class SnippetCompiler {
    private static final String CLASS = """
            import static io.github.cameltransform.camel.TransformHeaders.*;
            import io.github.cameltransform.*;
            import io.github.cameltransform.api.*;
            import io.github.cameltransform.camel.*;
            import java.util.concurrent.atomic.*;
            import org.apache.camel.component.file.*;
            public class %s extends io.github.cameltransform.starter.manual.JavaSnippet {
                public void configure() throws Exception {
            %s
                }
            }
            """;

    private static final List<Snippet> JAVA = Manual.SNIPPETS.stream()
            .filter(snippet -> snippet.language().equals("java"))
            .toList();

    private static ClassLoader compiled;

    private SnippetCompiler() {}

    static synchronized JavaSnippet instance(String text) throws IOException, ReflectiveOperationException {
        if (compiled == null) {
            compiled = compile(Files.createDirectories(Path.of("target/manual-snippets")));
        }
        Snippet snippet = JAVA.stream()
                .filter(java -> java.text().equals(text))
                .findFirst()
                .orElseThrow();
        return compiled.loadClass(className(snippet))
                .asSubclass(JavaSnippet.class)
                .getConstructor()
                .newInstance();
    }

    private static ClassLoader compile(Path directory) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-encoding", "UTF-8", "-cp", System.getProperty("java.class.path")));
        for (Snippet snippet : JAVA) {
            String body = Routes.localized(snippet.text()).replace("System.out", "out");
            String name = className(snippet);
            arguments.add(Files.writeString(directory.resolve(name + ".java"), CLASS.formatted(name, body))
                    .toString());
        }
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int exit = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(exit).as(messages.toString(StandardCharsets.UTF_8)).isZero();
        return new URLClassLoader(new URL[] {directory.toUri().toURL()}, JavaSnippet.class.getClassLoader());
    }

    private static String className(Snippet snippet) {
        return snippet.toString().replaceAll("\\W", "_");
    }
}
