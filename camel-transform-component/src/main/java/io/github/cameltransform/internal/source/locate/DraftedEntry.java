package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.locate.ZipDirectory.Entry;
import io.github.cameltransform.internal.support.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The entry of a zip from which {@code init} drafts a recipe: the stated one, or else the largest that is no document or image.
 *
 * @param data a copy in scratch space, under the entry's name
 */
public record DraftedEntry(SourceData data, Guess guess) {
    private static final Set<String> DOCUMENTS =
            Set.of("pdf", "doc", "docx", "odt", "rtf", "htm", "html", "png", "jpg", "jpeg", "gif", "svg");

    /** Nothing, if the file is no archive. */
    public static Optional<DraftedEntry> of(
            SourceDefinition source, SourceData file, Optional<InputFormat> format, Workspace workspace) {
        workspace.enter(Stage.SOURCE);
        StoredFile bytes = Supply.store(file, new SourceErrors(source.name()), workspace);
        // A run refuses a zip of which nothing is said, but this recipe will state its entry.
        boolean unnamedZip = Formats.named(file).isEmpty() && format.isEmpty() && ZipArchive.isZip(bytes, false);
        return new EntryChoice(source, format, workspace)
                .archive(bytes, unnamedZip ? file.withContentType("application/zip") : file)
                .map(archive -> of(source, archive, format, workspace));
    }

    private static DraftedEntry of(
            SourceDefinition source, ZipArchive archive, Optional<InputFormat> format, Workspace workspace) {
        SourceDefinition choosing = source.reading(
                source.entry().or(() -> largest(archive, DOCUMENTS)).or(() -> largest(archive, Set.of())),
                source.format());
        Entry entry =
                new EntryChoice(choosing, format, workspace).entries(archive).get(0);
        ZipArchive.Listing others = archive.list(name -> !name.equals(entry.name()));
        String note = "That is the zip's "
                + (others.count() == 0 ? "only " : source.entry().isEmpty() ? "largest " : "")
                + (source.entry().isPresent() || choosing.entry().equals(largest(archive, Set.of()))
                        ? "entry, "
                        : "entry besides documents and images, ")
                + entry.name() + ".";
        List<String> notes = others.count() == 0
                ? List.of(note)
                : List.of(
                        note,
                        "Its other entries were not read: " + others.names()
                                + ". For one of them, run init with --set entry=NAME.");
        Path copy = archive.unpack(entry, archive.zip().errors().inEntry(entry.name()))
                .onDisk(workspace);
        return new DraftedEntry(
                SourceData.file(copy).withFileName(entry.name()),
                new Guess(Json.object().put("entry", entry.name()), notes));
    }

    private static Optional<String> largest(ZipArchive archive, Set<String> extensionsLeftOut) {
        AtomicReference<@Nullable Entry> largest = new AtomicReference<>();
        archive.forEachFile(entry -> largest.updateAndGet(most -> (most == null || entry.size() > most.size())
                        && !extensionsLeftOut.contains(Formats.extension(entry.name()))
                ? entry
                : most));
        return Optional.ofNullable(largest.get()).map(Entry::name);
    }
}
