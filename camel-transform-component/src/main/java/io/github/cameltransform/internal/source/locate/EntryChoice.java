package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.locate.ZipArchive.Listing;
import io.github.cameltransform.internal.source.locate.ZipDirectory.Entry;
import io.github.cameltransform.internal.support.Problems;
import io.github.cameltransform.internal.support.Yaml;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether a file is an archive, and which of its entries a source reads. Only the zip's directory is read.
 *
 * @param format what the recipe, an option or a run record says that the data is
 */
record EntryChoice(SourceDefinition source, Optional<InputFormat> format, Workspace workspace) {
    /** Nothing, if the file is itself the data. */
    Optional<ZipArchive> archive(StoredFile bytes, SourceData data) {
        SourceErrors errors = bytes.errors();
        boolean calledZip = isCalledZip(data);
        if (!ZipArchive.isZip(bytes, calledZip)) {
            if (source.entry().isPresent()) {
                throw errors.invalid("is not a zip, so it has no entry "
                        + source.entry().get() + ". Supply a zip, or remove entry.");
            }
            return Optional.empty();
        }
        ZipArchive archive = new ZipArchive(bytes, workspace);
        boolean expected = calledZip || source.entry().isPresent();
        boolean asWorkbook = format.orElseGet(() -> Formats.of(data)) == InputFormat.XLSX;
        if (asWorkbook && !expected && !holdsWorkbooks(archive)) {
            return Optional.empty();
        }
        if (archive.isDocument()) {
            if (asWorkbook && source.entry().isEmpty()) {
                return Optional.empty();
            }
            throw errors.invalid("is a workbook or another office document, which is a zip but no archive of files. "
                    + (source.entry().isPresent() ? "Remove entry. " : "")
                    + "State its format as xlsx, after saving it as .xlsx if it is not.");
        }
        if (!expected
                && !source.isCollection()
                && format.isEmpty()
                && source.options().groups().isEmpty()
                && Formats.named(data).isEmpty()) {
            throw errors.invalid("is a zip, but neither its name nor its content type says so. It holds: "
                    + archive.list(name -> true).names()
                    + ". State the format of the file inside, or in a recipe its entry.");
        }
        return Optional.of(archive);
    }

    /** Sorted by name. There is none only for an optional source, and there are several only for a collection. */
    List<Entry> entries(ZipArchive archive) {
        SourceErrors errors = archive.zip().errors();
        Listing found =
                source.entry().map(entry -> matching(entry, archive)).orElseGet(() -> archive.list(name -> true));
        List<Entry> entries = found.entries();
        String matching = source.entry().map(entry -> " matching " + entry).orElse("");
        if (found.count() == 0 && !source.optional()) {
            Listing all = archive.list(name -> true);
            throw errors.invalid(
                    all.count() == 0
                            ? "is a zip without a file. Send it again."
                            : "is a zip with no file" + matching + ". It holds: " + all.names()
                                    + ". State one, such as " + cure(all) + ".");
        }
        for (int i = 1; i < entries.size(); i++) {
            if (entries.get(i).name().equals(entries.get(i - 1).name())) {
                throw errors.invalid("is a zip that holds " + entries.get(i).name()
                        + " twice. Have it packed again, with one of them.");
            }
        }
        if (found.count() > 1 && !source.isCollection()) {
            throw errors.invalid("is a zip of " + found.count() + " files" + matching + ": " + found.names()
                    + ". Choose one in a recipe's source, such as " + cure(found)
                    + (found.isWhole() ? "; or, if they are parts of one table, state kind: collection." : "."));
        }
        if (!found.isWhole()) {
            throw errors.invalid(
                    "is a zip of " + found.count() + " files" + matching + ", and a collection takes at most "
                            + entries.size() + " of them. State an entry that matches fewer.");
        }
        return entries;
    }

    // A whole name wins, so that every entry can be chosen, whatever its folder and its characters.
    private static Listing matching(String entry, ZipArchive archive) {
        Listing exact = archive.list(EntryPattern.normalized(entry)::equals);
        return exact.count() > 0
                ? exact
                : archive.list(EntryPattern.of(entry, archive.zip().errors()));
    }

    private static String cure(Listing choices) {
        return "entry: "
                + Yaml.scalar(Collections.max(choices.entries(), Comparator.comparingLong(Entry::size))
                        .name());
    }

    // What is wrong with a workbook is for its own reader to say.
    private static boolean holdsWorkbooks(ZipArchive archive) {
        return new Problems()
                .attempt(() -> !archive.isDocument()
                        && archive.list(name -> Formats.ofFileName(name).equals(Optional.of(InputFormat.XLSX)))
                                        .count()
                                > 0)
                .orElse(false);
    }

    private static boolean isCalledZip(SourceData data) {
        return data.fileName().map(Formats::extension).filter("zip"::equals).isPresent()
                || data.contentType()
                        .filter(type -> type.matches("(?i)\\s*application/(x-)?zip.*"))
                        .isPresent();
    }
}
