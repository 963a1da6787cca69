package io.github.cameltransform.internal.warehouse.continuous;

import static io.github.cameltransform.internal.support.Quote.identifier;

import io.github.cameltransform.internal.io.Sha256;
import io.github.cameltransform.internal.warehouse.StoreFormat;

/**
 * A reader of a table's changes. It first gets a copy of the rows that the table had when it came.
 *
 * @param registration tells it from an earlier one of its name, whose batch may still be acknowledged
 * @param position that of the last change that it has acknowledged, or else of the copy
 * @param copiedLeft how many rows of the copy it has yet to acknowledge
 */
record Subscriber(String name, String table, long registration, long position, long copiedLeft)
        implements Registry.Entry {
    /** Once it has acknowledged so many more rows. */
    Subscriber after(long rows) {
        return copiedLeft > 0
                ? new Subscriber(name, table, registration, position, copiedLeft - rows)
                : new Subscriber(name, table, registration, position + rows, 0);
    }

    static String key(String table, String name) {
        return table + "/" + name;
    }

    /** Its rows are numbered from minus their count up to minus one. */
    String copy() {
        return StoreFormat.SCHEMA + "." + identifier("copy " + Sha256.of(key(table, name)));
    }
}
