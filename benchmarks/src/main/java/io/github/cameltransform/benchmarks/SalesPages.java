package io.github.cameltransform.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The rows of {@link SalesCsv}, cut into small files that each have the header. */
final class SalesPages {
    static final int ROWS = 20;

    private SalesPages() {}

    /** The directory of pages, written unless an earlier run left it. */
    static Path in(Path directory, int pages) throws IOException {
        Path whole = directory.resolve("pages-" + pages);
        if (!Files.exists(whole)) {
            Path partial = Files.createTempDirectory(directory, "pages");
            try (BufferedReader lines = Files.newBufferedReader(SalesCsv.in(directory, pages * ROWS))) {
                String header = lines.readLine();
                for (int page = 0; page < pages; page++) {
                    StringBuilder text = new StringBuilder(header).append('\n');
                    for (int row = 0; row < ROWS; row++) {
                        text.append(lines.readLine()).append('\n');
                    }
                    Files.writeString(partial.resolve(page + ".csv"), text);
                }
            }
            Files.move(partial, whole, StandardCopyOption.ATOMIC_MOVE);
        }
        return whole;
    }
}
