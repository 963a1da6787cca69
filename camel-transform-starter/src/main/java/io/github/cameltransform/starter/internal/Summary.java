package io.github.cameltransform.starter.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Table;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** A line of JSON about a table that is not printed itself. */
final class Summary {
    private Summary() {}

    static InputStream ofPublished(Table table) {
        return line(describe(table).put("changed", table.runRecord().changed()));
    }

    static InputStream ofReplayed(Table table) {
        return line(describe(table).put("matches", true));
    }

    private static ObjectNode describe(Table table) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("table", table.name())
                .put("row_count", table.rowCount())
                .put("sha256", table.sha256());
    }

    private static InputStream line(ObjectNode json) {
        return new ByteArrayInputStream((json + "\n").getBytes(UTF_8));
    }
}
