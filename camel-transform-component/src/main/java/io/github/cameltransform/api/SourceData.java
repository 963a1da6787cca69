package io.github.cameltransform.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Data that the caller supplies for a source. Nothing is read until a run needs it. Its format is the recipe's, else the
 * run's input format, else what its file name says, else its content type, else CSV.
 */
public final class SourceData {
    /** Opens a stream, which the run reads once and closes. */
    @FunctionalInterface
    public interface Opener {
        InputStream open() throws IOException;
    }

    private sealed interface Content {}

    private record FileContent(Path path) implements Content {}

    private record StreamContent(Opener opener, boolean decoded) implements Content {}

    private record RowContent(Iterable<?> rows) implements Content {}

    private record PageContent(List<SourceData> pages) implements Content {}

    private record Fetch(@Nullable String url, @Nullable Instant time) {}

    private final Content content;
    private final Fetch fetch;
    private final @Nullable Charset charset;
    private final @Nullable String fileName;
    private final @Nullable String contentType;

    private SourceData(
            Content content, @Nullable Charset charset, @Nullable String fileName, @Nullable String contentType) {
        this(content, charset, fileName, contentType, new Fetch(null, null));
    }

    private SourceData(
            Content content,
            @Nullable Charset charset,
            @Nullable String fileName,
            @Nullable String contentType,
            Fetch fetch) {
        this.content = content;
        this.fetch = fetch;
        this.charset = charset;
        this.fileName = fileName;
        this.contentType = contentType;
    }

    /** A file, read where it lies. It need not be under the source root. */
    public static SourceData file(Path path) {
        return new SourceData(new FileContent(path), null, path.toString(), null);
    }

    /** A stream, copied into scratch space. */
    public static SourceData stream(Opener opener) {
        return new SourceData(new StreamContent(opener, false), null, null, null);
    }

    public static SourceData bytes(byte[] bytes) {
        return stream(() -> new ByteArrayInputStream(bytes));
    }

    /** Text that is decoded already, so no encoding applies to it. */
    public static SourceData text(String text) {
        return text(() -> new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    /** As {@link #text(String)}, from a stream of UTF-8. */
    public static SourceData text(Opener utf8) {
        return new SourceData(new StreamContent(utf8, true), null, null, null);
    }

    /** Maps, records or beans, one a row; or a {@link Table}. They are iterated once. */
    public static SourceData rows(Iterable<?> rows) {
        return new SourceData(new RowContent(rows), null, null, null);
    }

    /**
     * The pages of a collection, in order. Each has its own name, content type and charset. A page's id is its file
     * name, or else its place from 0.
     *
     * @throws IllegalArgumentException if a page is rows, or pages
     */
    public static SourceData pages(List<SourceData> pages) {
        if (pages.stream()
                .anyMatch(page -> page.path().isEmpty() && page.opener().isEmpty())) {
            throw new IllegalArgumentException("a page must be a file, a stream, bytes or text");
        }
        return new SourceData(new PageContent(List.copyOf(pages)), null, null, null);
    }

    /** The encoding of the bytes, where the recipe states none. */
    public SourceData withCharset(Charset charset) {
        return new SourceData(content, charset, fileName, contentType, fetch);
    }

    /** Its extension gives the format, and in a collection it is the page's id. It never decides what is read. */
    public SourceData withFileName(String fileName) {
        return new SourceData(content, charset, fileName, contentType, fetch);
    }

    public SourceData withContentType(String contentType) {
        return new SourceData(content, charset, fileName, contentType, fetch);
    }

    /** For a collection's {@code page_url}. It is never opened. */
    public SourceData withUrl(String url) {
        return new SourceData(content, charset, fileName, contentType, new Fetch(url, fetch.time()));
    }

    /** For a collection's {@code page_fetched_at}, which keeps microseconds. */
    public SourceData withFetchedAt(Instant time) {
        return new SourceData(content, charset, fileName, contentType, new Fetch(fetch.url(), time));
    }

    /** Present for the pages of a collection. */
    public Optional<List<SourceData>> pages() {
        return content instanceof PageContent list ? Optional.of(list.pages()) : Optional.empty();
    }

    public Optional<String> url() {
        return Optional.ofNullable(fetch.url());
    }

    public Optional<Instant> fetchedAt() {
        return Optional.ofNullable(fetch.time());
    }

    /** Present for a file. */
    public Optional<Path> path() {
        return content instanceof FileContent file ? Optional.of(file.path()) : Optional.empty();
    }

    /** Present for a stream, bytes or text. */
    public Optional<Opener> opener() {
        return content instanceof StreamContent stream ? Optional.of(stream.opener()) : Optional.empty();
    }

    /** Present for Java rows. */
    public Optional<Iterable<?>> rows() {
        return content instanceof RowContent java ? Optional.of(java.rows()) : Optional.empty();
    }

    /** Whether it is text that is decoded already, which its opener gives as UTF-8. */
    public boolean isText() {
        return content instanceof StreamContent stream && stream.decoded();
    }

    public Optional<Charset> charset() {
        return Optional.ofNullable(charset);
    }

    public Optional<String> fileName() {
        return Optional.ofNullable(fileName);
    }

    public Optional<String> contentType() {
        return Optional.ofNullable(contentType);
    }
}
