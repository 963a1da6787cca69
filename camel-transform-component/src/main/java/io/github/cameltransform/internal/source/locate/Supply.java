package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.SourceData;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What was found for a source, before it is known how it will be read. Sources that are the same share one. */
sealed interface Supply {
    /** The data is kept for what its name, content type and charset say. */
    record File(SourceData data, StoredFile bytes, SourceDefinition.Page page) {}

    record Single(File file) implements Supply {}

    record Several(List<File> files, Optional<Glob> glob) implements Supply {}

    record Rows(Iterable<?> rows) implements Supply {}

    /** The stream is read, or the file's state is noted. */
    static Supply of(SourceData data, SourceErrors errors, Workspace workspace) {
        if (data.rows().isPresent()) {
            return new Rows(data.rows().get());
        }
        if (data.pages().isEmpty()) {
            return new Single(new File(data, store(data, errors, workspace), pageOf(data, 0)));
        }
        List<File> files = new ArrayList<>();
        for (SourceData part : data.pages().get()) {
            workspace.checkpoint();
            SourceDefinition.Page page = pageOf(part, files.size());
            // However small each page is, all of them need not fit the heap.
            files.add(new File(
                    part, store(part, errors.inPage(page.path()), workspace).offHeap(workspace), page));
        }
        return new Several(files, Optional.empty());
    }

    /** The user's own file, or a copy of a stream. */
    static StoredFile store(SourceData data, SourceErrors errors, Workspace workspace) {
        return data.path()
                .map(file -> StoredFile.inPlace(file, errors, workspace))
                .orElseGet(() -> StoredFile.copyOf(data.opener().orElseThrow(), errors, workspace));
    }

    private static SourceDefinition.Page pageOf(SourceData data, int ordinal) {
        Optional<String> name =
                data.path().isPresent() && data.fileName().equals(data.path().map(Path::toString))
                        ? data.path().map(Path::getFileName).map(Path::toString)
                        : data.fileName();
        return new SourceDefinition.Page(
                name.orElse(Integer.toString(ordinal)),
                Optional.empty(),
                data.url(),
                data.fetchedAt().map(time -> time.truncatedTo(ChronoUnit.MICROS).toString()),
                Optional.empty(),
                Optional.empty());
    }
}
