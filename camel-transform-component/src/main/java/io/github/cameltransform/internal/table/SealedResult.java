package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.RunResult;
import io.github.cameltransform.api.Table;
import io.github.cameltransform.internal.support.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one {@link RunResult}. */
public final class SealedResult implements RunResult {
    private final List<TableResult> results;
    private final Map<String, Table> whole = new LinkedHashMap<>();
    private final boolean single;

    /** @param single whether the recipe has one {@code table} without partitions */
    public SealedResult(List<TableResult> results, boolean single) {
        this.results = results;
        this.single = single;
        results.forEach(result -> whole.put(Names.key(result.contract().table().name()), result.whole()));
    }

    @Override
    public List<String> tableNames() {
        return whole.values().stream().map(Table::name).toList();
    }

    @Override
    public Table table(String name) {
        return Optional.ofNullable(whole.get(Names.key(name)))
                .orElseThrow(() -> new IllegalArgumentException(
                        "The recipe has no table " + name + ". It has: " + Names.list(tableNames()) + "."));
    }

    @Override
    public List<Table> tables() {
        return results.stream().flatMap(result -> result.parts().stream()).toList();
    }

    @Override
    public Optional<Table> single() {
        return whole.values().stream().findFirst().filter(only -> single);
    }

    @Override
    public String toString() {
        return "RunResult" + whole.values();
    }
}
