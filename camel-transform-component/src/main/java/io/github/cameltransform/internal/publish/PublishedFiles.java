package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.TableFormat;
import io.github.cameltransform.internal.table.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The names of a published table's files. They are a stored format. Those that start with a dot are not for readers. */
record PublishedFiles(Path directory, String name, TableFormat format) {

    /** A table's bytes, and the Parquet copy that gives its rows back when the format cannot. */
    record Pair(Path bytes, Path rows) {}

    Pair table() {
        return pair(name + "." + format.id(), name);
    }

    /** Rejects without a row are hidden: readers take the file as a sign that rows were rejected. */
    Pair of(Output.Role role, long rowCount) {
        String stem = name + "." + role.id();
        return role == Output.Role.TABLE ? table() : pair((rowCount == 0 ? "." : "") + stem + "." + format.id(), stem);
    }

    private Pair rejects(long rowCount) {
        return of(Output.Role.REJECTS, rowCount);
    }

    Path record() {
        return directory.resolve(name + ".run.json");
    }

    /** In lower case, since on some disks two spellings of a name are one table. */
    Path lock() {
        return directory.resolve("." + name.toLowerCase(Locale.ROOT) + ".lock");
    }

    /** Those of an earlier format are stale too. */
    List<Path> allRejects() {
        return inEveryFormat()
                .flatMap(files ->
                        Stream.of(files.rejects(0).bytes(), files.rejects(1).bytes()))
                .toList();
    }

    /** All that a publish may write or remove, in order: whoever sees the new table finds its rejects, and the record goes last. */
    List<Path> all() {
        return Stream.concat(
                        allRejects().stream(), Stream.of(rejects(0).rows(), table().rows(), table().bytes(), record()))
                .toList();
    }

    /** Those that a publish may write and that are not hidden. */
    List<Path> forReaders() {
        return List.of(table().bytes(), rejects(1).bytes(), record());
    }

    List<Path> ofEveryFormat() {
        return inEveryFormat().flatMap(files -> files.all().stream()).distinct().toList();
    }

    /** Where a file is written first. The name is fixed, so that the next holder of the lock finds what a killed one left. */
    static Path partial(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".part");
    }

    private Stream<PublishedFiles> inEveryFormat() {
        return Stream.of(TableFormat.values()).map(other -> new PublishedFiles(directory, name, other));
    }

    private Pair pair(String bytes, String stem) {
        return new Pair(directory.resolve(bytes), directory.resolve("." + stem + ".rows"));
    }
}
