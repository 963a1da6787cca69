package io.github.cameltransform.camel;

import java.util.Map;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** {@link Outcomes} in JMX's open types, which a console can show without our classes. */
final class OutcomeTable {
    private static final String[] COLUMNS = {"operation", "outcome", "count", "totalMillis", "maxMillis"};
    private static final String[] KEY = {"operation", "outcome"};
    private static final OpenType<?>[] TYPES = {
        SimpleType.STRING, SimpleType.STRING, SimpleType.LONG, SimpleType.DOUBLE, SimpleType.DOUBLE
    };

    private OutcomeTable() {}

    static TabularData of(Map<Outcomes.Kind, Outcomes.Total> totals) {
        try {
            CompositeType row = new CompositeType("outcome", "Exchanges that ended alike", COLUMNS, COLUMNS, TYPES);
            TabularData table = new TabularDataSupport(new TabularType("outcomes", "All exchanges", row, KEY));
            for (Map.Entry<Outcomes.Kind, Outcomes.Total> entry : totals.entrySet()) {
                Outcomes.Kind kind = entry.getKey();
                Outcomes.Total total = entry.getValue();
                table.put(new CompositeDataSupport(row, COLUMNS, new Object[] {
                    kind.operation(), kind.outcome(), total.count(), total.nanos() / 1e6, total.longestNanos() / 1e6
                }));
            }
            return table;
        } catch (OpenDataException e) {
            throw new IllegalStateException(e);
        }
    }
}
