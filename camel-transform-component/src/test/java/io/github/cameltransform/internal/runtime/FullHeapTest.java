package io.github.cameltransform.internal.runtime;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullHeapTest {
    @Test
    void theErrorNamesTheHeap(@TempDir Path scratch) {
        try (Supervisor supervisor = new Supervisor(new ScratchSpace(scratch), 1)) {
            assertThatThrownBy(() -> supervisor.run(Limits.defaults(), workspace -> {
                        throw new OutOfMemoryError("Java heap space");
                    }))
                    .isInstanceOf(TransformException.class)
                    .hasMessageContainingAll("OUT_OF_MEMORY_ERROR", "Raise -Xmx");
        }
    }
}
