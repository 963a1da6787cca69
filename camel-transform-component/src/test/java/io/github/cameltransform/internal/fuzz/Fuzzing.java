package io.github.cameltransform.internal.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.Formats;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.ReadAs;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.recipe.StatedOptions;
import io.github.cameltransform.internal.runtime.Supervisor;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.scratch.ScratchSpace;
import io.github.cameltransform.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the fuzz targets share. A target fails by throwing anything but a typed error. */
public final class Fuzzing {
    public static final SourceErrors ERRORS = new SourceErrors("fuzzed");
    private static final Supplier<Workspace> WORKSPACES = new Supervisor(
                    new ScratchSpace(Path.of(System.getProperty("java.io.tmpdir"))), 1)
            .run(Limits.defaults(), Workspace::detached);

    private Fuzzing() {}

    /** The rows, each as wide as the table, with null for NULL. */
    public record Table(List<String> columns, List<List<String>> rows) implements RowSink {
        @Override
        public int column(String name) {
            if (!columns.contains(name)) {
                columns.add(name);
            }
            return columns.indexOf(name);
        }

        @Override
        public void add(List<Cell> row, InputRow input) {
            if (row.size() > columns.size()) {
                throw new AssertionError("a row is wider than " + columns + ": " + row);
            }
            rows.add(row.stream().map(cell -> cell == null ? null : cell.text()).toList());
        }
    }

    public static void inWorkspace(Consumer<Workspace> work) {
        try (Workspace workspace = WORKSPACES.get()) {
            work.accept(workspace);
        }
    }

    /** Nothing, after a typed error. */
    public static <T> Optional<T> unlessRefused(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (TransformException refusal) {
            return Optional.empty();
        }
    }

    /**
     * Hands a file to the check. If it has no options, the format first guesses them, as for {@code init}.
     *
     * @param input a line with a source's members as JSON, and then the file
     */
    public static void withFile(InputFormat format, byte[] input, Consumer<SourceFile> check) {
        int end = new String(input, ISO_8859_1).indexOf('\n');
        if (end < 0 || !(json(new String(input, 0, end, UTF_8)) instanceof ObjectNode members)) {
            return;
        }
        StoredFile bytes = StoredFile.inMemory(Arrays.copyOfRange(input, end + 1, input.length), ERRORS);
        unlessRefused(() -> StatedOptions.sourceOf("fuzzed", members))
                .ifPresent(source -> inWorkspace(workspace -> {
                    ReadAs readAs =
                            new ReadAs(format, source.options().encoding().orElse(UTF_8), false);
                    SourceFile file = new SourceFile(
                            bytes,
                            readAs,
                            source.options(),
                            source.columns(),
                            source.format().isPresent(),
                            workspace);
                    // A guess reads the file many times over, so it is spared where the options are the point.
                    if (!members.has(format.id())
                            && (format != InputFormat.FIXED || source.format().equals(Optional.of(format)))) {
                        attempt(file, () -> format(file).guess(file, members));
                    }
                    check.accept(file);
                }));
    }

    public static Optional<Table> read(SourceFile file) {
        return attempt(file, () -> {
            Table table = new Table(new ArrayList<>(), new ArrayList<>());
            format(file).open(file, Json.object()).read(table);
            return table;
        });
    }

    /** The text that DuckDB would be given to read by itself, if any. */
    public static Optional<String> textForDuckDb(SourceFile file) {
        return attempt(file, () -> {
                    Optional<RowFormat.DirectRead> direct =
                            format(file).open(file, Json.object()).direct();
                    Optional<StoredFile> selected =
                            direct.isPresent() && direct.get().scan().isFaithful()
                                    ? direct.get().selectable(file.bytes())
                                    : Optional.empty();
                    if (selected.isEmpty()) {
                        return Optional.<String>empty();
                    }
                    try (InputStream bytes = selected.get().open()) {
                        return Optional.of(new String(bytes.readAllBytes(), UTF_8));
                    }
                })
                .flatMap(text -> text);
    }

    public static <T> Optional<T> attempt(SourceFile file, SourceFile.Read<T> read) {
        return unlessRefused(() -> file.withTypedErrors(read));
    }

    public static void requireEqual(Object one, Object other) {
        if (!one.equals(other)) {
            throw new AssertionError("two readings differ:\n" + one + "\n" + other);
        }
    }

    private static RowFormat format(SourceFile file) {
        return (RowFormat) Formats.reader(file.readAs().format());
    }

    private static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException notJson) {
            return null;
        }
    }
}
