package io.github.cameltransform.internal.run;

import io.github.cameltransform.api.TableFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The names of a published table's files. They are a stored format. Those that start with a dot are not for readers. */
record PublishedFiles(Path directory, String name, TableFormat format) {

    /** A table's bytes, and the Parquet copy that gives its rows back when the format cannot. */
    record Pair(Path bytes, Path rows) {}

    Pair table() {
        return pair(name + "." + format.id(), name);
    }

    /** Rejects without a row are hidden: readers take the file as a sign that rows were rejected. */
    Pair rejects(long rowCount) {
        return pair((rowCount == 0 ? "." : "") + name + ".rejects." + format.id(), name + ".rejects");
    }

    Path record() {
        return directory.resolve(name + ".run.json");
    }

    /** In lower case, since on some disks two spellings of a name are one table. */
    Path lock() {
        return directory.resolve("." + name.toLowerCase(Locale.ROOT) + ".lock");
    }

    /** All that a publish may write or remove, with the record last. */
    List<Path> all() {
        return List.of(
                rejects(0).rows(), rejects(0).bytes(), rejects(1).bytes(), table().rows(), table().bytes(), record());
    }

    private Pair pair(String bytes, String stem) {
        return new Pair(directory.resolve(bytes), directory.resolve("." + stem + ".rows"));
    }
}
