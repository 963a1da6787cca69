package io.github.cameltransform.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.util.FileUtil;

final class Folders {
    private Folders() {}

    /** The folder, without whatever an earlier run left in it. */
    static Path emptied(Path folder) throws IOException {
        FileUtil.removeDir(folder.toFile());
        return Files.createDirectories(folder);
    }
}
