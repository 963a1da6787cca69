package io.github.cameltransform.internal.format.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A format that Java reads into cells of text. Typing, gzip and collections are done for it. */
public non-sealed interface RowFormat extends SourceFormat {
    /** A collection's later pages are given the dialect reported for its first. For any other file that is empty. */
    RowReader open(SourceFile file, ObjectNode firstPage) throws IOException;

    /**
     * The options under which {@code init} finds the file's table. It may name another format.
     *
     * @param stated the source's members so far, which no guess replaces
     */
    default Guess guess(SourceFile file, ObjectNode stated) throws IOException {
        return Guess.nothing();
    }

    /** What {@code init} writes down of the dialect that the reader reported, and of the options that it was given. */
    DraftedOptions draft(ObjectNode dialect, FormatOptions options);

    /** Opens the pages of one collection, each once and in order, for a format in which they bear on one another. */
    default Pages pages(List<SourceFile> files) {
        return this::open;
    }

    interface Pages {
        RowReader open(SourceFile page, ObjectNode firstPage) throws IOException;
    }

    interface RowReader {
        ReadReport read(RowSink sink) throws IOException;

        /** A way for DuckDB to read the file where it lies, which saves copying a large one. */
        default Optional<DirectRead> direct() {
            return Optional.empty();
        }
    }

    /** What a scan found. The rows are negative if it did not count them. */
    record Scan(boolean isFaithful, long rows) {
        /** Of a file that is read faithfully if it has a count. */
        public static Scan of(OptionalLong rows) {
            return new Scan(rows.isPresent(), rows.orElse(-1));
        }
    }

    interface DirectRead {
        List<String> columns();

        /** Scans the whole file for anything that DuckDB would read otherwise than the row reader does. */
        Scan scan() throws IOException;

        /** Nothing, if the cells must be staged to be held to their types. */
        default Optional<RowScreen> screen() {
            return Optional.empty();
        }

        /** The file for {@link #select}: the source's own, or a copy made for it. Nothing, if there can be none. */
        default Optional<StoredFile> selectable(StoredFile source) throws IOException {
            return Optional.of(source);
        }

        /** Gives the cells as text, in the columns {@code c0, c1, …}. */
        String select(Path file);

        ReadReport report() throws IOException;
    }
}
