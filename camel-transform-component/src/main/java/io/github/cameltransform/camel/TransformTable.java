package io.github.cameltransform.camel;

import io.github.cameltransform.api.TransformStatus;
import java.util.List;
import java.util.Locale;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** Continuous transforms in JMX's open types. */
final class TransformTable {
    private static final String[] COLUMNS = {"database", "name", "state", "lag", "lastError"};
    private static final String[] KEY = {"database", "name"};
    private static final OpenType<?>[] TYPES = {
        SimpleType.STRING, SimpleType.STRING, SimpleType.STRING, SimpleType.LONG, SimpleType.STRING
    };

    private TransformTable() {}

    static TabularData of(List<TransformStatus> transforms) {
        try {
            CompositeType row = new CompositeType("transform", "A continuous transform", COLUMNS, COLUMNS, TYPES);
            TabularData table = new TabularDataSupport(new TabularType("transforms", "All transforms", row, KEY));
            for (TransformStatus transform : transforms) {
                table.put(new CompositeDataSupport(row, COLUMNS, new Object[] {
                    transform.database().toString(),
                    transform.name(),
                    transform.state().name().toLowerCase(Locale.ROOT),
                    transform.lag(),
                    transform.lastError().orElse("")
                }));
            }
            return table;
        } catch (OpenDataException e) {
            throw new IllegalStateException(e);
        }
    }
}
