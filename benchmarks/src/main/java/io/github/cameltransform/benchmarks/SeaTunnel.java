package io.github.cameltransform.benchmarks;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.apache.seatunnel.transform.sql.SQLEngine;

/** One query on SeaTunnel's own Zeta engine. */
final class SeaTunnel {
    /** Its jar holds an older JSqlParser than ours, under the same names. */
    private static final class OwnJarFirst extends URLClassLoader {
        OwnJarFirst() {
            super(
                    new URL[] {
                        SQLEngine.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    SQLEngine.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            boolean own = name.startsWith("net.sf.jsqlparser.") || name.contains(".sql.zeta.");
            return own && findLoadedClass(name) == null ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    private final SQLEngine engine;
    private final SeaTunnelRowType output;

    SeaTunnel(String query, SeaTunnelRowType input) throws ReflectiveOperationException {
        Thread thread = Thread.currentThread();
        ClassLoader ours = thread.getContextClassLoader();
        thread.setContextClassLoader(new OwnJarFirst());
        try {
            engine = Class.forName(
                            "org.apache.seatunnel.transform.sql.zeta.ZetaSQLEngine",
                            true,
                            thread.getContextClassLoader())
                    .asSubclass(SQLEngine.class)
                    .getConstructor()
                    .newInstance();
            engine.init("dual", "dual", input, query);
            output = engine.typeMapping(new ArrayList<>());
        } finally {
            thread.setContextClassLoader(ours);
        }
    }

    List<String> columns() {
        return List.of(output.getFieldNames());
    }

    /** Empty when the row is filtered out. */
    List<Object> transform(Object... row) {
        List<SeaTunnelRow> rows = engine.transformBySQL(new SeaTunnelRow(row), output);
        return rows == null ? List.of() : Arrays.asList(rows.get(0).getFields());
    }
}
