package io.github.cameltransform.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cameltransform.internal.io.FileInUseException;
import io.github.cameltransform.internal.io.LockedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A recipe document, in JSON or YAML. The engine reads and vets it; here it is only held to its size.
 * Every factory throws {@link TransformException} for a document that is too large or is not text.
 */
public final class Recipe {
    private static final int MAX_BYTES = 8 << 20;

    private final String text;

    private final @Nullable Path file;

    private Recipe(String text, @Nullable Path file) {
        this.text = text;
        this.file = file;
    }

    public static Recipe of(String text) {
        if (text.length() > MAX_BYTES || text.getBytes(UTF_8).length > MAX_BYTES) {
            throw tooLarge();
        }
        return new Recipe(text.startsWith("\uFEFF") ? text.substring(1) : text, null);
    }

    /** A recipe from nested maps and lists, as a JSON or YAML library gives them. */
    public static Recipe of(Map<?, ?> document) {
        try {
            return of(new ObjectMapper().writeValueAsString(document));
        } catch (JsonProcessingException e) {
            throw invalid("the map is not a recipe: " + e.getOriginalMessage()
                    + ". Use only maps, lists, text, numbers and booleans.");
        }
    }

    /** Reads UTF-8, and leaves the stream open. */
    public static Recipe read(InputStream document) {
        return read(document, UTF_8);
    }

    /** Leaves the stream open. */
    public static Recipe read(InputStream document, Charset encoding) {
        try {
            byte[] bytes = document.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw tooLarge();
            }
            return of(encoding.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            throw invalid("the recipe is not " + encoding + " text. Save it in that encoding.");
        } catch (IOException e) {
            throw invalid("the recipe cannot be read: " + e.getMessage());
        }
    }

    /** Reads a UTF-8 file. Its directory does not become the source root: see {@link RunOptions#withSourceRoot}. */
    public static Recipe read(Path file) {
        try (InputStream document = LockedFiles.open(file)) {
            return new Recipe(read(document).text, file);
        } catch (FileInUseException e) {
            throw invalid("the recipe cannot be read: " + e.getMessage() + ".");
        } catch (NoSuchFileException e) {
            throw invalid("there is no recipe at " + file + ". Check the path.");
        } catch (IOException e) {
            throw invalid("the recipe " + file + " cannot be opened. Check its permissions.");
        }
    }

    public String text() {
        return text;
    }

    /** The file that it was read from, which a run will not publish over. */
    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    private static TransformException invalid(String detail) {
        return ErrorCode.RUN_RECIPE_INVALID.error(detail).exception();
    }

    private static TransformException tooLarge() {
        return ErrorCode.TRANSFORM_LIMIT_EXCEEDED
                .error("the recipe is larger than the recipe size ceiling of 8 MiB. Move its data into a source.")
                .withStage(Stage.RECIPE)
                .exception();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Recipe recipe && text.equals(recipe.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
