package io.github.cameltransform.starter.internal;

import static java.util.Objects.requireNonNullElse;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Prints a recipe for a file, with its dialect, casts and columns filled in.",
        footer = {
            "  camel-transform init prices.csv > prices.yaml",
            "  camel-transform init old.csv --set csv.encoding=windows-1252"
        })
final class InitCommand extends EngineCommand {
    /** A cure that asks for an option, and does not just mention one or ask to remove it. */
    private static final Pattern OFFER = Pattern.compile(
            "\\b(?:[Ss]tate|Set|Give|Choose|Mend|list|name|narrow|with)\\b(?:(?!remove)[^.])*? (?<option>(?:csv|fixed|json|xml|xlsx)\\.[a-z_]+)|\\b[Ss]tate (?:its |the source's )?format");

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "CSV, aligned text, JSON, NDJSON, Parquet, xlsx or XML, also in gzip or a zip.")
    private Path file = Path.of("");

    @Option(
            names = "--set",
            paramLabel = "OPTION=VALUE",
            description = "States what the file cannot tell, such as csv.encoding=windows-1252 or xlsx.sheet=2024.")
    private Map<String, String> stated = new LinkedHashMap<>();

    @Option(
            names = "--source-root",
            paramLabel = "DIR",
            description = "Where the recipe will be saved, and its path starts (the working directory).")
    private Path sourceRoot = Path.of(".");

    @Override
    void perform() {
        RunOptions options = RunOptions.defaults().withSourceRoot(sourceRoot).withLimits(limits());
        try {
            Outputs.print(
                    withEngine(started -> started.draft(file, stated, options)).text(), main.out());
        } catch (TransformException failure) {
            TransformError error = failure.error();
            // The readers name the members of a recipe, and there is none yet.
            Matcher offer = OFFER.matcher(error.detail());
            if (error.source().isEmpty() || error.detail().contains("--set") || !offer.find()) {
                throw failure;
            }
            String option = requireNonNullElse(offer.group("option"), "format");
            throw error.withDetail(error.detail() + " Here, state it as in --set " + option + "=VALUE.")
                    .exception();
        }
    }
}
