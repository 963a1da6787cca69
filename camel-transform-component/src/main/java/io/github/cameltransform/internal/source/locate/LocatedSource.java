package io.github.cameltransform.internal.source.locate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.spi.SourceDigest;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.stage.CollectionStager;
import io.github.cameltransform.internal.source.stage.FileStager;
import io.github.cameltransform.internal.source.stage.OpenSource;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.support.Json;
import java.util.List;
import java.util.Optional;

/** A source whose bytes are at hand, but have not been read. */
sealed interface LocatedSource permits LocatedSource.SingleFile, LocatedSource.Pages, JavaRowsSource {
    /** The bytes as they came. */
    List<StoredFile> originals();

    /** Hashes the bytes, the first time. */
    SourceIdentity identity(Workspace workspace);

    OpenSource open(Workspace workspace);

    JsonNode toJson();

    static LocatedSource fromJson(SourceDefinition source, JsonNode json, Workspace workspace) {
        SourceErrors errors = new SourceErrors(source.name());
        if (source.kind() == SourceDefinition.Kind.COLLECTION) {
            List<SourceDefinition.Page> pages = source.origin() instanceof SourceDefinition.FromPages listed
                    ? listed.pages()
                    : json.propertyStream()
                            .map(page -> SourceDefinition.Page.at(page.getKey()))
                            .toList();
            List<LocatedFile> files = pages.stream()
                    .map(page -> LocatedFile.fromJson(json.path(page.path()), errors.inPage(page.path()), workspace))
                    .toList();
            return new Pages(source, pages, files, Optional.empty());
        }
        return json.has("file")
                ? new SingleFile(source, LocatedFile.fromJson(json, errors, workspace))
                : JavaRowsSource.fromJson(source, json);
    }

    /** One file, or one stream. */
    record SingleFile(SourceDefinition source, LocatedFile file) implements LocatedSource {
        @Override
        public List<StoredFile> originals() {
            return List.of(file.bytes());
        }

        @Override
        public SourceIdentity identity(Workspace workspace) {
            return new SourceIdentity(
                    source.name(), file.bytes().digest(workspace), file.readAs().toJson());
        }

        @Override
        public OpenSource open(Workspace workspace) {
            return new FileStager(source, file.unpack(source, workspace)).open();
        }

        @Override
        public JsonNode toJson() {
            return file.toJson();
        }
    }

    /**
     * A collection, with a file for each page.
     *
     * @param glob what found the pages. Only a destination asks, so the JSON leaves it out
     */
    record Pages(
            SourceDefinition source, List<SourceDefinition.Page> pages, List<LocatedFile> files, Optional<Glob> glob)
            implements LocatedSource {
        @Override
        public List<StoredFile> originals() {
            return files.stream().map(LocatedFile::bytes).toList();
        }

        /** The digest is that of the pages' digests, a line each. Their paths count too, because they decide page_id. */
        @Override
        public SourceIdentity identity(Workspace workspace) {
            List<SourceDigest> digests =
                    originals().stream().map(file -> file.digest(workspace)).toList();
            ObjectNode readAs =
                    Json.object().put("format", files.get(0).readAs().format().id());
            pages.stream().map(SourceDefinition.Page::path).forEachOrdered(readAs.putArray("pages")::add);
            return new SourceIdentity(
                    source.name(),
                    new SourceDigest(
                            Sha256.of(digests.stream()
                                    .map(page -> page.sha256() + "\n")
                                    .collect(joining())),
                            digests.stream().mapToLong(SourceDigest::size).sum()),
                    readAs);
        }

        @Override
        public OpenSource open(Workspace workspace) {
            List<SourceFile> unpacked =
                    files.stream().map(file -> file.unpack(source, workspace)).toList();
            return new CollectionStager(source, pages, unpacked, workspace).open(originals());
        }

        @Override
        public JsonNode toJson() {
            ObjectNode json = Json.object();
            for (int i = 0; i < pages.size(); i++) {
                json.set(pages.get(i).path(), files.get(i).toJson());
            }
            return json;
        }
    }
}
