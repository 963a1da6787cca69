package io.github.cameltransform.starter.internal;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Table;

/** A line of JSON about a table that is not printed itself. */
final class Summary {
    private Summary() {}

    static String ofPublished(Table table) {
        return describe(table).put("changed", table.runRecord().changed()) + "\n";
    }

    static String ofReplayed(Table table) {
        return describe(table).put("matches", true) + "\n";
    }

    private static ObjectNode describe(Table table) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("table", table.name())
                .put("row_count", table.rowCount())
                .put("sha256", table.sha256());
    }
}
