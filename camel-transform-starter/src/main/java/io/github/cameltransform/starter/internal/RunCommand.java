package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.api.TableFormat;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Runs a recipe, and prints its table.",
        footer = {
            "  camel-transform run rain.yaml --source readings=may.csv",
            "  camel-transform run rain.yaml --format parquet --out rain.parquet"
        })
final class RunCommand extends EngineCommand {
    @Mixin
    private final RecipeFlags recipe = new RecipeFlags();

    @Mixin
    private final FormatFlag format = new FormatFlag();

    @Option(names = "--out", paramLabel = "FILE", description = "Writes the table here, whole or not at all.")
    private @Nullable Path out;

    @Option(names = "--record", paramLabel = "FILE", description = "Writes the run record here.")
    private @Nullable Path record;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Writes the rows that checks reject here, in the same format.")
    private @Nullable Path rejects;

    @Option(
            names = "--publish-to",
            paramLabel = "DIR",
            description = "Keeps the table and its record here, and rebuilds them only if something changed.")
    private @Nullable Path publishTo;

    @Option(names = "--spreadsheet-safe", description = "In CSV, keeps text from being taken for a formula.")
    private boolean spreadsheetSafe;

    @Option(names = "--no-verify", description = "Derives the table once, not twice.")
    private boolean noVerify;

    @Override
    void perform() {
        RunOptions options = options();
        Recipe document = Recipe.read(recipe.file());
        Stream.of(out, rejects, record)
                .filter(Objects::nonNull)
                .filter(file -> !awaitsPublishing(file))
                .forEach(Outputs::requireWritable);
        Table table = withEngine(started -> started.run(document, options));

        List<Path> inputs = Stream.of(List.of(recipe.file()), table.runRecord().sourceFiles(), published(table))
                .flatMap(List::stream)
                .toList();
        try (Outputs outputs = new Outputs(main, inputs)) {
            if (out != null) {
                outputs.stage(out, table.openStream());
            }
            if (rejects != null) {
                outputs.stage(rejects, rejectedRows(table));
            }
            if (record != null) {
                outputs.stage(
                        record, new ByteArrayInputStream((table.runRecord().toJson() + "\n").getBytes(UTF_8)));
            }
            outputs.writeStreams();
            if (printsTable()) {
                format.print(main, table);
            } else if (out == null) {
                Outputs.print(Summary.ofPublished(table), main.out());
            }
            outputs.commit();
        }
    }

    /** Whether the file's directory is one that publishing will make. */
    private boolean awaitsPublishing(Path file) {
        Path directory = file.toAbsolutePath().normalize().getParent();
        return publishTo != null
                && directory != null
                && Files.notExists(directory)
                && publishTo.toAbsolutePath().normalize().startsWith(directory);
    }

    private boolean printsTable() {
        return out == null && publishTo == null;
    }

    private TableFormat showableFormat() {
        if ((out != null && Terminals.isAt(out)) || (rejects != null && Terminals.isAt(rejects))) {
            return format.forTerminal();
        }
        return printsTable() ? format.forStdout(main) : format.value();
    }

    // The table may be published by now, so it is too late to fail.
    private InputStream rejectedRows(Table table) {
        if (table.rejects().isEmpty()) {
            main.err().println("WARN --rejects gets an empty file, since no check has on_failure: reject.");
        }
        return table.rejects().map(Table::openStream).orElseGet(InputStream::nullInputStream);
    }

    private List<Path> published(Table table) {
        Path directory = publishTo;
        return directory == null
                ? List.of()
                : Stream.of(table.format().id(), "rejects." + table.format().id(), "run.json")
                        .map(suffix -> directory.resolve(table.name() + "." + suffix))
                        .filter(Files::exists)
                        .toList();
    }

    private RunOptions options() {
        if (publishTo != null && publishTo.toString().isEmpty()) {
            throw UsageErrors.invalidValue("--publish-to", "it is empty. Write . for the working directory.");
        }
        RunOptions options = recipe.options(limits()).withFormat(showableFormat());
        options = spreadsheetSafe ? options.withSpreadsheetSafety() : options;
        options = publishTo == null ? options : options.withPublishTo(publishTo);
        return noVerify ? options.withoutVerification() : options;
    }
}
