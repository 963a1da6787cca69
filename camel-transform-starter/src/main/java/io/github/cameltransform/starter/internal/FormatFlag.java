package io.github.cameltransform.starter.internal;

import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command's table is spelled. */
final class FormatFlag {
    @Option(
            names = "--format",
            paramLabel = "F",
            description = "csv, json, ndjson, parquet or xlsx. By default csv, or aligned columns on a terminal.")
    private @Nullable TableFormat chosen;

    TableFormat value() {
        return chosen == null ? TableFormat.CSV : chosen;
    }

    /** The format of a table that will go to stdout. Ask before the work, which may be long or may write. */
    TableFormat forStdout(Main main) {
        return main.terminals().out() ? forTerminal() : value();
    }

    TableFormat forTerminal() {
        if (!value().isText()) {
            throw UsageErrors.invalidValue(
                    "--format", value().id() + " is binary, and a terminal cannot show it. Send it to a file.");
        }
        return value();
    }

    void print(Main main, Table table) {
        if (!main.terminals().out()) {
            Outputs.print(table.openStream(), main.out());
        } else if (chosen == null) {
            Outputs.printAligned(table, main.out());
        } else {
            Outputs.printText(table, main.out());
        }
    }
}
