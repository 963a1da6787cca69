package io.github.cameltransform.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Data that the caller supplies for a source. Nothing is read until a run needs it. */
public final class SourceData {
    /** Opens a stream, which the run reads once and closes. */
    @FunctionalInterface
    public interface Opener {
        InputStream open() throws IOException;
    }

    /** Where the data is. Later releases may add kinds. */
    public sealed interface Content {}

    public record FileContent(Path path) implements Content {}

    public record StreamContent(Opener opener) implements Content {}

    public record RowContent(Iterable<?> rows) implements Content {}

    private final Content content;
    private final @Nullable Charset charset;

    private SourceData(Content content, @Nullable Charset charset) {
        this.content = content;
        this.charset = charset;
    }

    /** A file, read where it lies. It need not be under the source root. */
    public static SourceData file(Path path) {
        return new SourceData(new FileContent(path), null);
    }

    /** A stream, copied into scratch space. */
    public static SourceData stream(Opener opener) {
        return new SourceData(new StreamContent(opener), null);
    }

    public static SourceData bytes(byte[] bytes) {
        return stream(() -> new ByteArrayInputStream(bytes));
    }

    public static SourceData text(String text) {
        return stream(() -> new ByteArrayInputStream(text.getBytes(UTF_8))).withCharset(UTF_8);
    }

    /** Maps, records or beans, one a row; or a {@link Table}. They are iterated once. */
    public static SourceData rows(Iterable<?> rows) {
        return new SourceData(new RowContent(rows), null);
    }

    /** The encoding of the bytes, when it is not UTF-8. */
    public SourceData withCharset(Charset charset) {
        return new SourceData(content, charset);
    }

    public Content content() {
        return content;
    }

    public Optional<Charset> charset() {
        return Optional.ofNullable(charset);
    }
}
