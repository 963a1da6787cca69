package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.fuzz.Fuzzing;
import java.util.List;

/** A zip's directory and entries. An entry that is unpacked must have the size that the directory states. */
public final class ZipTarget {
    private ZipTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Fuzzing.inWorkspace(workspace -> {
            ZipArchive archive = new ZipArchive(StoredFile.inMemory(input, Fuzzing.ERRORS), workspace);
            for (ZipDirectory.Entry entry : Fuzzing.unlessRefused(
                            () -> archive.list(name -> true).entries())
                    .orElse(List.of())) {
                Fuzzing.unlessRefused(() -> archive.unpack(entry, Fuzzing.ERRORS))
                        .ifPresent(content -> Fuzzing.requireEqual(content.size(), entry.size()));
            }
        });
    }
}
