package io.github.cameltransform.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileBackedBytesTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 10, FileBackedBytes.MOST_IN_MEMORY, FileBackedBytes.MOST_IN_MEMORY + 1})
    void noAppendChangesAnEarlierValueOrLeavesAFile(int firstSize, @TempDir Path directory) throws IOException {
        Random random = new Random(firstSize);
        List<byte[]> expected = new ArrayList<>(List.of(bytes(firstSize, random)));
        Path file = Files.write(directory.resolve("first"), expected.get(0));
        List<FileBackedBytes> values = new ArrayList<>(List.of(FileBackedBytes.of(file)));
        Files.delete(file);

        for (int i = 0; i < 30; i++) {
            int parent = random.nextBoolean() ? i : random.nextInt(i + 1);
            byte[] more = bytes(random.nextInt(FileBackedBytes.MOST_IN_MEMORY / 2), random);
            values.add(values.get(parent).append(more, directory));
            ByteArrayOutputStream joined = new ByteArrayOutputStream();
            joined.write(expected.get(parent));
            joined.write(more);
            expected.add(joined.toByteArray());
        }

        for (int i = 0; i < values.size(); i++) {
            assertThat(values.get(i).size()).isEqualTo(expected.get(i).length);
            assertThat(values.get(i).open().readAllBytes()).isEqualTo(expected.get(i));
        }
        assertThat(directory).isEmptyDirectory();
    }

    private static byte[] bytes(int count, Random random) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
