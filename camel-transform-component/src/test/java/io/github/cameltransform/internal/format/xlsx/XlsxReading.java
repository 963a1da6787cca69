package io.github.cameltransform.internal.format.xlsx;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.runtime.Supervisor;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads a workbook into lines such as {@code 3: NUMBER 7|null|STRING a}. */
public final class XlsxReading {
    static final XlsxOptions ALL = new XlsxOptions(Optional.empty(), Optional.empty());

    private XlsxReading() {}

    public static List<String> lines(Path file) {
        return lines(file, ALL, Limits.defaults());
    }

    static List<String> lines(Path file, XlsxOptions options, Limits limits) {
        try (Supervisor supervisor = new Supervisor(new ScratchSpace(file.resolveSibling("scratch")), 1)) {
            return supervisor.run(limits, workspace -> {
                try (XlsxLines reader = XlsxLines.open(file, options, new SourceErrors("book"), workspace)) {
                    List<String> lines = new ArrayList<>();
                    for (Line line = reader.next(); line != null; line = reader.next()) {
                        lines.add(line.cells().stream()
                                .map(cell -> cell == null ? "null" : cell.kind() + " " + cell.text())
                                .collect(Collectors.joining("|", line.number() + ": ", "")));
                    }
                    return lines;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
