package io.github.cameltransform.internal.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.fuzz.Fuzzing;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@link PlainXml} must agree with the XML parser, to which a leading comment leaves a whole part. */
public final class XlsxTarget {
    private XlsxTarget() {}

    /** The input is a line of shared strings, and then a sheet's rows. */
    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = new String(input, UTF_8).split("\n", 2);
        if (parts.length == 2) {
            Fuzzing.inWorkspace(workspace -> Fuzzing.requireEqual(
                    read("", parts[0], parts[1], workspace), read("<!--<row <si>-->", parts[0], parts[1], workspace)));
        }
    }

    private static Optional<List<Line>> read(String start, String strings, String rows, Workspace workspace) {
        TestWorkbook book = new TestWorkbook()
                .sheetXml("Data", "<worksheet><sheetData>" + start + rows + "</sheetData></worksheet>")
                .strings("<sst>" + start + strings + "</sst>");
        return Fuzzing.unlessRefused(() -> {
            try (XlsxLines reader = XlsxLines.open(
                    book.saveIn(workspace.newFile("book").getParent()), XlsxReading.ALL, Fuzzing.ERRORS, workspace)) {
                List<Line> lines = new ArrayList<>();
                for (Line line = reader.next(); line != null; line = reader.next()) {
                    lines.add(line);
                }
                return lines;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
