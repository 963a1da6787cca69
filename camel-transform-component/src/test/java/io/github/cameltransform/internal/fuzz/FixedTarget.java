package io.github.cameltransform.internal.fuzz;

import io.github.cameltransform.api.InputFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Fixed-width text under any options. The delimited copy that is made for DuckDB must hold the same rows. */
public final class FixedTarget {
    private FixedTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Fuzzing.withFile(InputFormat.FIXED, input, file -> {
            Optional<List<List<String>>> rows = Fuzzing.read(file).map(Fuzzing.Table::rows);
            Fuzzing.textForDuckDb(file)
                    .ifPresent(copy -> Fuzzing.requireEqual(
                            rows,
                            Optional.of(copy.lines()
                                    .skip(1)
                                    .map(line -> Stream.of(line.split("\\x1F", -1))
                                            .map(cell -> cell.isEmpty() ? null : cell)
                                            .toList())
                                    .toList())));
        });
    }
}
