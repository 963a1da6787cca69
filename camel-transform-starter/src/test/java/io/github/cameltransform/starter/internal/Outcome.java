package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** How a command ended, and what it printed. */
record Outcome(int exit, String out, String err) {
    /** Runs the command line in this process. */
    static Outcome of(Object... arguments) {
        return on(Terminals.NONE, arguments);
    }

    /** As if these streams were terminals. */
    static Outcome on(Terminals terminals, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = new Main(out, err, terminals)
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Outcome(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Asserts success, and gives stdout. */
    String result() {
        assertThat(exit).as(err).isZero();
        return out;
    }

    /** Asserts a clean failure with nothing on stdout, and gives stderr. */
    String failure(int expectedExit) {
        assertThat(exit).as(err).isEqualTo(expectedExit);
        assertThat(out).isEmpty();
        assertThat(err).doesNotContain("\tat ", "Exception");
        return err;
    }
}
