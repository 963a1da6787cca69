package io.github.cameltransform.internal.sql;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The {@link Catalog} of the DuckDB that the jar was built with. Asking DuckDB would be a fifth of a cold start. */
public final class CatalogSnapshot {
    private static final String RESOURCE = "catalog.bin";

    private CatalogSnapshot() {}

    /** For the build, which gives the directory of the compiled classes. */
    public static void main(String[] arguments) throws IOException {
        Path file = Path.of(arguments[0], CatalogSnapshot.class.getPackageName().replace('.', '/'), RESOURCE);
        try (SqlParser parser = new SqlParser();
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            write(Catalog.scan(parser), out);
        }
    }

    /** Nothing, if the application has another version of DuckDB. */
    static Optional<Catalog> of(String version) {
        InputStream resource = CatalogSnapshot.class.getResourceAsStream(RESOURCE);
        if (resource == null) {
            return Optional.empty();
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(resource))) {
            return in.readUTF().equals(version) ? Optional.of(read(in, version)) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(Catalog catalog, DataOutputStream out) throws IOException {
        out.writeUTF(catalog.version());
        out.writeInt(catalog.functions().size());
        for (Map.Entry<String, List<Catalog.Overload>> function : new TreeMap<>(catalog.functions()).entrySet()) {
            out.writeUTF(function.getKey());
            out.writeInt(function.getValue().size());
            for (Catalog.Overload overload : function.getValue()) {
                out.writeUTF(overload.kind());
                out.writeBoolean(overload.consistent());
                out.writeUTF(overload.definition());
            }
        }
        out.writeInt(catalog.views().size());
        for (String view : new TreeSet<>(catalog.views())) {
            out.writeUTF(view);
        }
    }

    private static Catalog read(DataInputStream in, String version) throws IOException {
        Map<String, List<Catalog.Overload>> functions = new HashMap<>();
        for (int names = in.readInt(); names > 0; names--) {
            List<Catalog.Overload> overloads = new ArrayList<>();
            functions.put(in.readUTF(), overloads);
            for (int left = in.readInt(); left > 0; left--) {
                overloads.add(new Catalog.Overload(in.readUTF(), in.readBoolean(), in.readUTF()));
            }
        }
        Set<String> views = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            views.add(in.readUTF());
        }
        return new Catalog(functions, views, version);
    }
}
