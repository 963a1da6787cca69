package io.github.cameltransform.starter.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Guards what was released and is not Java. */
class ReleasedSurfaceTest {
    @Test
    void allThatWasReleasedIsStillThere(@TempDir Path scratch) throws IOException {
        Surface current = CurrentSurface.find(scratch);
        // At a release, released/advance takes this as the new list.
        Files.writeString(Path.of("target/surface.txt"), current.toString());

        Surface released = Surface.parse(Files.readString(Path.of("../released/surface.txt")));

        assertThat(released.breaksIn(current))
                .as("breaks of released/surface.txt")
                .isEmpty();
    }

    @Test
    void removalsChangesAndNewRequirementsAreBreaks() {
        Surface released = Surface.parse("a:\nb: default=1 value=x value=y\nc:");

        assertThat(released.breaksIn(Surface.parse("b: default=2 value=x\nc: requires=d")))
                .containsExactly("a is gone", "b has lost default=1", "b has lost value=y", "c now requires=d");
    }

    @Test
    void additionsAndDroppedRequirementsAreNot() {
        Surface released = Surface.parse("a: requires=b value=x");

        assertThat(released.breaksIn(Surface.parse("a: value=x value=y\nc: requires=d")))
                .isEmpty();
    }
}
