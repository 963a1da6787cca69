package io.github.cameltransform.internal.source.locate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.format.spi.ReadAs;
import io.github.cameltransform.internal.format.spi.SourceDigest;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.recipe.SourceDefinition.Page;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.source.stage.CollectionStager;
import io.github.cameltransform.internal.source.stage.OpenSource;
import io.github.cameltransform.internal.source.stage.SourceIdentity;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A collection, with a file or a zip's entry for each page. Only an optional one may have none.
 *
 * @param glob what found the pages. Only a destination asks, so the JSON leaves it out
 */
record LocatedPages(
        SourceDefinition source, List<Page> pages, List<LocatedFile> files, boolean fromCaller, Optional<Glob> glob)
        implements LocatedSource {
    /** A scratch file costs more than a small entry does, but all of the entries need not fit the heap. */
    private static final int MOST_BYTES_IN_MEMORY = 2 << 20;

    @Override
    public List<StoredFile> originals() {
        return files.stream().map(LocatedFile::bytes).distinct().toList();
    }

    /**
     * The digest is that of the files' digests, a line each, or that of the only zip. The pages' paths count too,
     * because they decide page_id, and so does all that a caller says of them.
     */
    @Override
    public SourceIdentity identity(Workspace workspace) {
        if (files.isEmpty()) {
            return new Absent(source).identity(workspace);
        }
        ReadAs first = files.get(0).readAs();
        boolean readAlike = files.stream().allMatch(file -> file.readAs().equals(first));
        ObjectNode readAs = fromCaller && readAlike
                ? first.toJson()
                : Json.object().put("format", first.format().id());
        pages.stream().map(Page::path).forEachOrdered(readAs.putArray("pages")::add);
        if (fromCaller) {
            readAs.put(
                    "provenance",
                    Sha256.of(IntStream.range(0, pages.size())
                            .mapToObj(i -> Sha256.of(toJson(pages.get(i)).toString()
                                    + files.get(i).readAs().toJson()))
                            .collect(joining())));
        }
        List<SourceDigest> digests =
                originals().stream().map(file -> file.digest(workspace)).toList();
        SourceDigest digest = digests.size() == 1 && files.get(0).entry().isPresent()
                ? digests.get(0)
                : new SourceDigest(
                        Sha256.of(digests.stream()
                                .map(page -> page.sha256() + "\n")
                                .collect(joining())),
                        digests.stream().mapToLong(SourceDigest::size).sum());
        return new SourceIdentity(source.name(), digest, readAs);
    }

    @Override
    public OpenSource open(Workspace workspace) {
        if (files.isEmpty()) {
            return new Absent(source).open(workspace);
        }
        ZipArchive.requireRoom(
                files.stream().flatMap(file -> file.entry().stream()).toList(),
                new SourceErrors(source.name()),
                workspace);
        List<StoredFile> contents = new ArrayList<>();
        long bytes = 0;
        for (LocatedFile file : files) {
            StoredFile content = file.content(workspace);
            bytes += content.size();
            contents.add(bytes > MOST_BYTES_IN_MEMORY ? content.offHeap(workspace) : content);
        }
        List<SourceFile> unpacked = IntStream.range(0, files.size())
                .mapToObj(i -> files.get(i).unpack(contents.get(i), source, workspace))
                .toList();
        return new CollectionStager(source, pages, unpacked, workspace).open(contents);
    }

    /** A zip is written once, with all of its pages. */
    @Override
    public JsonNode toJson() {
        ObjectNode json = Json.object().put("from_caller", fromCaller);
        ArrayNode list = json.putArray("pages");
        for (int i = 0; i < pages.size(); i++) {
            LocatedFile file = files.get(i);
            boolean sameZip = i > 0 && file.bytes().equals(files.get(i - 1).bytes());
            list.add(toJson(pages.get(i)).setAll(sameZip ? file.reading() : file.toJson()));
        }
        return json;
    }

    static LocatedPages fromJson(SourceDefinition source, JsonNode json, Workspace workspace) {
        List<Page> pages = new ArrayList<>();
        List<LocatedFile> files = new ArrayList<>();
        for (JsonNode page : json.path("pages")) {
            Function<String, Optional<String>> text =
                    name -> Optional.ofNullable(page.path(name).textValue());
            String path = page.path("path").asText();
            pages.add(new Page(
                    path,
                    text.apply("id"),
                    text.apply("url"),
                    text.apply("fetched_at"),
                    text.apply("revision"),
                    text.apply("discovered_at")));
            files.add(
                    page.has("file")
                            ? LocatedFile.fromJson(page, new SourceErrors(source.name()).inPage(path), workspace)
                            : LocatedFile.fromJson(
                                    page, files.get(files.size() - 1).bytes()));
        }
        return new LocatedPages(source, pages, files, json.path("from_caller").asBoolean(), Optional.empty());
    }

    private static ObjectNode toJson(Page page) {
        ObjectNode json = Json.object().put("path", page.path());
        page.id().ifPresent(id -> json.put("id", id));
        page.url().ifPresent(url -> json.put("url", url));
        page.fetchedAt().ifPresent(time -> json.put("fetched_at", time));
        page.revision().ifPresent(revision -> json.put("revision", revision));
        page.discoveredAt().ifPresent(time -> json.put("discovered_at", time));
        return json;
    }
}
