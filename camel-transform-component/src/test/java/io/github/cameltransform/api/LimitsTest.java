package io.github.cameltransform.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    @ParameterizedTest
    @CsvSource({"512MiB,536870912", "2 gb,2000000000", "1.5KiB,1536", "100,100", "99999999999TiB,9223372036854775807"})
    void readsSizes(String size, long bytes) {
        assertThat(Limits.parseSize(size)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lots", "-1MiB", "50%", "1iB"})
    void refusesWhatIsNoSize(String size) {
        assertThatThrownBy(() -> Limits.parseSize(size)).hasMessageContaining("512MiB");
    }

    @ParameterizedTest
    @CsvSource({"2147483648,256MiB,1GiB", "max,1GiB,4GiB", "9223372036854771712,1GiB,4GiB"})
    void defaultsAreAShareOfTheContainer(String limit, String memory, String scratch, @TempDir Path directory)
            throws IOException {
        Limits limits = Limits.defaultsFor(
                Limits.memoryLimitIn(Files.writeString(directory.resolve("memory.max"), limit + "\n")));
        assertThat(limits.memoryBytes()).isEqualTo(Limits.parseSize(memory));
        assertThat(limits.scratchBytes()).isEqualTo(Limits.parseSize(scratch));
    }
}
